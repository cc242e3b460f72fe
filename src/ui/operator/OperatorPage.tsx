import { Button } from '@patternfly/react-core';
import { useCallback, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { hasObjects } from '../../kube/collection.ts';
import { Crds } from '../../kube/kinds.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { findOperator } from '../../olm/classic/operators.ts';
import { neededApis } from '../../olm/classic/status/apis.ts';
import { t } from '../../text/translate.ts';
import { ReinstallDialog } from '../actions/ReinstallDialog.tsx';
import { Unfinished } from '../actions/Unfinished.tsx';
import { UninstallDialog } from '../actions/UninstallDialog.tsx';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { findDiagnosed, useDiagnosis } from '../doctor/useDiagnosis.ts';
import { usePaths } from '../paths.ts';
import { OperatorTabs } from './OperatorTabs.tsx';

export default function OperatorPage() {
  const { namespace = '', name = '' } = useParams();
  return <Operator key={`${namespace}/${name}`} namespace={namespace} name={name} />;
}

/** Lists know CRDs only by their metadata. Here their versions and conditions are shown. */
function crdQueries(snapshot: Snapshot, namespace: string, name: string): Query[] {
  const csv = snapshot.sees(Crds) ? findOperator(snapshot, namespace, name)?.csv : undefined;
  const names = new Set(
    csv &&
      neededApis(csv)
        .filter(({ group }) => !group)
        .map((api) => api.name),
  );
  return [...names].map((crd) => ({ kind: Crds, name: crd, view: 'brief' }));
}

function Operator({ namespace, name }: { namespace: string; name: string }) {
  const paths = usePaths();
  const navigate = useNavigate();
  const more = useCallback((base: Snapshot) => crdQueries(base, namespace, name), [namespace, name]);
  const live = useDiagnosis({ namespace, beyondOperators: false }, more);
  const [dialog, setDialog] = useState<'uninstall' | 'reinstall'>();
  if (!live) return <Loading />;
  const operator = findDiagnosed(live, namespace, name);
  const title = operator?.title ?? name;
  const actions = operator && (
    <>
      <LinkButton variant="link" to={paths.ownership(namespace)}>
        {t('Ownership')}
      </LinkButton>
      {operator.subscription && (
        <Button variant="secondary" onClick={() => setDialog('reinstall')}>
          {t('Reinstall')}
        </Button>
      )}
      <Button variant="secondary" isDanger onClick={() => setDialog('uninstall')}>
        {t('Uninstall')}
      </Button>
    </>
  );
  const back = <LinkButton to={paths.installed}>{t('See what is installed')}</LinkButton>;
  return (
    <>
      <PageHeader
        title={title}
        subtitle={t('In namespace {{namespace}}', { namespace })}
        breadcrumb={<Trail links={[[t('Installed'), paths.installed]]} current={title} />}
        actions={actions}
      />
      {!dialog && <Unfinished namespace={namespace} name={name} />}
      {operator ? (
        <OperatorTabs operator={operator} snapshot={live.snapshot} />
      ) : hasObjects(live.main) ? (
        <Notice title={t('This operator is not installed here')} action={back} />
      ) : (
        <Unreadable collection={live.main} />
      )}
      {dialog === 'uninstall' && (
        <UninstallDialog
          namespace={namespace}
          name={name}
          onClose={(done) => (done ? void navigate(paths.installed) : setDialog(undefined))}
        />
      )}
      {dialog === 'reinstall' && (
        <ReinstallDialog namespace={namespace} name={name} onClose={() => setDialog(undefined)} />
      )}
    </>
  );
}
