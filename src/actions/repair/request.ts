import { findingId, type Finding } from '../../doctor/finding.ts';
import type { Repair } from '../../doctor/repair.ts';
import type { RequestOf } from '../../engine/request.ts';
import { distinct } from '../../text/groupBy.ts';

/** `scope` is the namespace that the diagnosis was narrowed to. */
export function repairRequest(found: Finding, { title }: Repair, scope?: string): RequestOf<'repair'> {
  const [first, ...others] = distinct(found.affects.map(({ namespace }) => namespace));
  return {
    action: 'repair',
    finding: findingId(found),
    repair: title,
    namespace: others.length === 0 ? first : undefined,
    scope,
  };
}
