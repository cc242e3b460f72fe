import { Button, PageSection } from '@patternfly/react-core';
import { useMemo } from 'react';
import { Link } from 'react-router';
import { healthOf } from '../../model/health.ts';
import { installationKey, type Installation } from '../../model/installation.ts';
import { serving } from '../../observer/serving.ts';
import { look, type Reader } from '../../observer/view.ts';
import { ALL_NAMESPACES } from '../../olm/bundle/installModes.ts';
import { installationQueries, installationsIn } from '../../olm/installations.ts';
import { t } from '../../text/translate.ts';
import { WhenReadable } from '../cluster/WhenReadable.tsx';
import { useListableKinds } from '../cluster/useListableKinds.ts';
import { useView } from '../cluster/useSnapshot.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Notice } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import { useUrlParams } from '../components/useUrlParams.ts';
import { useHost } from '../host.ts';
import { usePaths } from '../paths.ts';
import { Instances, titled } from './Instances.tsx';

function installedView(reader: Reader) {
  const live = look(reader, installationQueries(look(reader, installationQueries()).snapshot));
  return live.loading ? undefined : { ...live, installations: installationsIn(live.snapshot) };
}

const isOfUse = (installation: Installation) =>
  !['failed', 'progressing'].includes(healthOf(installation).state);

/** What can be created in a namespace, also through operators that run elsewhere and that the user cannot see. */
export default function ApisPage() {
  const { activeNamespace } = useHost();
  const paths = usePaths();
  const [params, setParams] = useUrlParams();
  const live = useView(useMemo(() => serving(activeNamespace, installedView), [activeNamespace]));
  const installations = live?.installations.filter(isOfUse) ?? [];
  const untitled = installations.flatMap(({ apis }) =>
    apis.flatMap(({ name, title }) => (title ? [] : name)),
  );
  const kinds = useListableKinds(untitled.join(), untitled.length > 0);
  const opened = installations.find((found) =>
    [installationKey(found), found.provider.csv].includes(params.get('operator') ?? ''),
  );
  const rows = installations.flatMap((found) =>
    titled(found.apis, kinds).map(({ name, title }) => ({
      key: `${installationKey(found)} ${name}`,
      cells: [
        <Button
          key="api"
          variant="link"
          isInline
          onClick={() => setParams({ operator: installationKey(found), api: name })}
        >
          {title}
        </Button>,
        name,
        `${found.title} (${found.namespace})`,
        <Link key="create" to={paths.newInstance(name, found.provider)}>
          {t('Create {{title}}', { title })}
        </Link>,
      ],
    })),
  );
  const title = t('Provided APIs');
  const back = opened && (
    <Button variant="secondary" onClick={() => setParams({ operator: '', api: '' })}>
      {t('All APIs')}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={title}
        subtitle={t('What the operators that watch your namespaces can run for you.')}
        breadcrumb={<Trail links={[[t('Installed'), paths.installed]]} current={title} />}
        actions={back}
      />
      <PageSection hasBodyWrapper={false}>
        {opened ? (
          <Instances
            apis={opened.apis}
            provider={opened.provider}
            targets={activeNamespace ? [activeNamespace] : (live?.onlyIn ?? [ALL_NAMESPACES])}
          />
        ) : rows.length > 0 ? (
          <SimpleTable
            label={title}
            columns={[t('Kind'), t('API'), t('Operator'), t('Action')]}
            rows={rows}
          />
        ) : (
          <WhenReadable live={live}>
            {() => <Notice title={t('No operator provides an API here')} />}
          </WhenReadable>
        )}
      </PageSection>
    </>
  );
}
