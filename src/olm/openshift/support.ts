import { t } from '../../text/translate.ts';
import { compareMinors, compareOpenShift } from './compatibility.ts';
import type { Lifecycle } from './lifecycle.ts';

export interface Support {
  /** In order, with their first and last days. */
  phases: { name: string; from: string; until: string }[];
  /** Where it stands today, in words. Absent if the catalog gives no dates. */
  standing?: string;
  hasEnded: boolean;
  openShiftVersions: string[];
  /** Absent where the catalog or the cluster does not say. */
  fitsCluster?: boolean;
}

const dayOf = (date: string) => /^\d{4}-\d\d-\d\d/.exec(date)?.[0] ?? '';

/** Undefined if the catalog says nothing of this minor version. */
export function supportOf(
  { versions }: Lifecycle,
  version: string | undefined,
  cluster: { openShift?: string; now: number },
): Support | undefined {
  const entry = versions.find(({ name }) => compareMinors(name, version) === 0);
  if (!entry) return undefined;
  const phases = (entry.phases ?? [])
    .map(({ name, startDate, endDate }) => ({ name, from: dayOf(startDate), until: dayOf(endDate) }))
    .sort((a, b) => a.from.localeCompare(b.from));
  const today = dayOf(new Date(cluster.now).toISOString());
  const next = phases.find(({ until }) => !until || until >= today);
  const last = phases.at(-1);
  const openShiftVersions =
    entry.platformCompatibility?.find(({ name }) => name === 'openshift')?.versions ?? [];
  return {
    phases,
    standing: next ? inWords(next, today) : last && t('Support ended on {{until}}', last),
    hasEnded: !next && last !== undefined,
    openShiftVersions,
    fitsCluster:
      cluster.openShift && openShiftVersions.length > 0
        ? openShiftVersions.some((listed) => compareOpenShift(listed, cluster.openShift) === 0)
        : undefined,
  };
}

function inWords(phase: Support['phases'][number], today: string): string {
  if (phase.from > today) return t('{{name}} from {{from}}', phase);
  return phase.until ? t('{{name}} until {{until}}', phase) : phase.name;
}
