import { Spinner } from '@patternfly/react-core';
import { Link } from 'react-router';
import { stateName, STATES, type State } from '../../model/state.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { groupBy } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { useStaleCollection } from '../cluster/useSnapshot.ts';
import { StateIcon } from '../components/StateLabel.tsx';
import { isOfOlmItself } from '../doctor/Findings.tsx';
import { codeTitle } from '../doctor/codeTitle.ts';
import { useServing } from '../doctor/useDiagnosis.ts';
import { usePaths } from '../paths.ts';

/** How many operators are in each state, for a host's dashboard. */
export default function HealthSummary() {
  const paths = usePaths();
  const stale = useStaleCollection();
  const live = useServing(undefined);
  if (!live) return <Spinner size="sm" aria-label={t('Loading')} />;
  const { installations, findings, onlyIn, snapshot } = live;
  const isKnown = !stale && (onlyIn ?? (snapshot.sees(Subscriptions) || snapshot.sees(ClusterExtensions)));
  const byState = groupBy(installations, ({ health }) => health.state);
  const line = (state: State, text: string, path: string) => (
    <div key={text}>
      <StateIcon state={state} /> <Link to={path}>{text}</Link>
    </div>
  );
  if (!isKnown) return line('unknown', t('They cannot be read now'), paths.installed);
  return (
    <>
      {findings.filter(isOfOlmItself).map(({ code }) => line('failed', codeTitle(code), paths.doctor))}
      {STATES.filter((state) => byState.has(state)).map((state) =>
        line(state, `${stateName(state)}: ${byState.get(state)?.length ?? 0}`, paths.installed),
      )}
      {byState.size === 0 && <Link to={paths.catalog}>{t('No operator is installed')}</Link>}
      {onlyIn && <div className="oh-subtle">{t('In your namespaces only')}</div>}
    </>
  );
}
