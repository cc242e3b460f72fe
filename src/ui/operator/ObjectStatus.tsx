import { PageSection } from '@patternfly/react-core';
import { Link } from 'react-router';
import { hasObjects } from '../../kube/collection.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { homeNamespaceOf, operatorsOfObject } from '../../olm/classic/operators.ts';
import { t } from '../../text/translate.ts';
import { OutOfDate } from '../components/PageHeader.tsx';
import { Loading, Notice, Unreadable } from '../components/PageStates.tsx';
import { findDiagnosed, useDiagnosis } from '../doctor/useDiagnosis.ts';
import { usePaths } from '../paths.ts';
import { Progress } from './Progress.tsx';
import { StatusSummary } from './StatusSummary.tsx';

/** The status of each operator that an OLM object belongs to, for a host's own page of that object. */
export default function ObjectStatus({ object }: { object: KubeObject }) {
  const paths = usePaths();
  const live = useDiagnosis({ namespace: homeNamespaceOf(object), beyondOperators: false });
  if (!live) return <Loading />;
  if (!hasObjects(live.main)) return <Unreadable collection={live.main} />;
  const { snapshot } = live;
  const operators = operatorsOfObject(snapshot, object).flatMap(
    ({ namespace, name }) => findDiagnosed(live, namespace, name) ?? [],
  );
  return (
    <>
      <OutOfDate />
      {operators.length === 0 && (
        <Notice title={t('No installed operator belongs to this {{kind}}', { kind: object.kind })} />
      )}
      {operators.map((operator) => {
        const props = { operator, snapshot };
        return (
          <PageSection key={operator.name} hasBodyWrapper={false}>
            <Link to={paths.operator(operator)}>{operator.title}</Link>
            <StatusSummary {...props} />
            <Progress {...props} />
          </PageSection>
        );
      })}
    </>
  );
}
