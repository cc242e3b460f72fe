import { installationKey } from '../../model/installation.ts';
import type { Operator } from '../../olm/classic/operators.ts';
import { managerOf } from '../../olm/gitOps.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { groupBy } from '../../text/groupBy.ts';
import { sentences, someOf, t } from '../../text/translate.ts';
import { finding, subjectFor, type Finding } from '../finding.ts';

/** A repair in the cluster would be undone, so each finding says where to make it. */
export function withGitOpsAdvice(findings: Finding[], operators: Operator[]): Finding[] {
  const managerFor = ({ subscription }: Operator) => subscription && managerOf(subscription);
  const managed = groupBy(operators, (operator) => managerFor(operator)?.name ?? []);
  return [...managed].reduce((all, [tool, own]) => {
    const keys = new Set(own.map(installationKey));
    const manager = managerFor(own[0]);
    const advice = sentences(
      t('{{tool}} would undo a change made in the cluster.', { tool }),
      manager?.fromGit ? t('Make it in Git, or pause the sync; never let it prune CRDs.') : manager?.advice,
    );
    const concernsThem = ({ subject, affects, severity }: Finding) =>
      severity !== 'info' &&
      (subject.kind === Subscriptions.kind ? [subject] : affects).some((operator) =>
        keys.has(installationKey(operator)),
      );
    return [
      ...all.map((found) =>
        concernsThem(found) ? { ...found, remedy: sentences(found.remedy, advice) } : found,
      ),
      finding('gitops-managed', subjectFor(own[0]), {
        message: t('{{tool}} manages the Subscriptions {{names}}.', { tool, names: someOf([...keys], 10) }),
        remedy: advice,
      }),
    ];
  }, findings);
}
