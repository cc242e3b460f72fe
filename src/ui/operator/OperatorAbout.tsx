import { Switch } from '@patternfly/react-core';
import { pluginStep } from '../../actions/plugins/propose.ts';
import { consolePluginsOf } from '../../olm/bundle/wishes.ts';
import { maxOpenShiftVersion } from '../../olm/openshift/compatibility.ts';
import { CLUSTER, CONSOLE_QUERY, Consoles } from '../../olm/openshift/settings.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { Facts } from '../components/Facts.tsx';
import { ConditionTable } from '../components/tables/ConditionTable.tsx';
import { Description } from '../package/Description.tsx';
import { linkList } from '../package/ExternalLink.tsx';

export default function OperatorAbout({ csv }: { csv: Csv }) {
  const { description, links, maintainers } = csv.spec;
  const history = (csv.status?.conditions ?? []).map(({ phase = '', ...rest }) => ({
    ...rest,
    type: phase,
    status: '',
  }));
  return (
    <div className="oh-split">
      <div className="oh-stack">
        <Description markdown={description} />
        <ConditionTable conditions={history.toReversed()} />
      </div>
      <Facts
        facts={[
          [
            t('Console plugins'),
            consolePluginsOf(csv.metadata).length > 0 && (
              <PluginSwitches key="plugins" names={consolePluginsOf(csv.metadata)} />
            ),
          ],
          [t('Links'), linkList(links ?? [])],
          [t('Maintainers'), maintainers?.map(({ name, email }) => name || email).join(', ')],
          [t('Newest OpenShift'), maxOpenShiftVersion(csv.metadata)],
          [t('Oldest Kubernetes'), csv.spec.minKubeVersion],
        ]}
      />
    </div>
  );
}

function PluginSwitches({ names }: { names: string[] }) {
  const showDialog = useDialog();
  const config = useSnapshot([CONSOLE_QUERY]).snapshot.get(Consoles, CLUSTER);
  if (!config) return names.join(', ');
  const toggle = (plugin: string, enabled: boolean) =>
    showDialog((close) => (
      <ActionDialog
        title={pluginStep(plugin, enabled).title}
        verb={t('Change')}
        request={{ action: 'switch-plugin', plugin, enabled }}
        onClose={close}
      />
    ));
  return names.map((name) => (
    <div key={name}>
      <Switch
        id={`plugin-${name}`}
        label={name}
        isChecked={config.spec?.plugins?.includes(name) ?? false}
        onChange={(_event, enabled) => toggle(name, enabled)}
      />
    </div>
  ));
}
