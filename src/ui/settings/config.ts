import { dequal } from 'dequal';
import type { Subscription } from '../../olm/types.ts';
import { textAt } from '../../text/json.ts';

/** A row keeps the fields that the form has no column for, such as `valueFrom`. */
export type Row = Record<string, unknown>;

export interface ConfigForm {
  env: Row[];
  resources: Row[];
  nodeSelector: Row[];
  tolerations: Row[];
}

type Config = Subscription['spec']['config'];

const BOUNDS = ['requests', 'limits'] as const;

export const textOf = (row: Row, field: string): string =>
  ['string', 'number'].includes(typeof row[field]) ? String(row[field]) : '';

export function formOf({
  env = [],
  resources = {},
  nodeSelector = {},
  tolerations = [],
}: Config = {}): ConfigForm {
  const amounts = resources as Partial<Record<(typeof BOUNDS)[number], Row>>;
  const names = new Set(BOUNDS.flatMap((bound) => Object.keys(amounts[bound] ?? {})));
  return {
    env,
    resources: [...names].map((name) => ({
      name,
      requests: amounts.requests?.[name],
      limits: amounts.limits?.[name],
    })),
    nodeSelector: Object.entries(nodeSelector).map(([key, value]) => ({ key, value })),
    tolerations: tolerations as Row[],
  };
}

/** A merge patch drops a key only if it is set to null. */
function mapPatch(before: Row[], after: Row[], key: string, value: string, keepEmpty: boolean) {
  const kept = after.filter((row) => textOf(row, key) && (keepEmpty || textOf(row, value)));
  const entries = [
    ...before.map((row) => [textOf(row, key), null] as const),
    ...kept.map((row) => [textOf(row, key), textOf(row, value)] as const),
  ];
  return kept.length > 0 ? Object.fromEntries(entries) : null;
}

/** The merge patch for `spec.config`, with only the parts that changed. Undefined if none did. */
export function configPatch(before: ConfigForm, after: ConfigForm): object | undefined {
  const list = (rows: Row[]) => (rows.length > 0 ? rows : null);
  const withoutBlanks = (row: Row) =>
    Object.fromEntries(Object.entries(row).filter(([, value]) => value !== ''));
  const amounts = BOUNDS.map(
    (bound) => [bound, mapPatch(before.resources, after.resources, 'name', bound, false)] as const,
  );
  const parts = {
    env: list(after.env.filter((row) => textAt(row, 'name')).map(withoutBlanks)),
    // OLM takes even an empty `resources` as an order to clear the bundle's own.
    resources: amounts.some(([, patch]) => patch) ? Object.fromEntries(amounts) : null,
    nodeSelector: mapPatch(before.nodeSelector, after.nodeSelector, 'key', 'value', true),
    tolerations: list(after.tolerations.map(withoutBlanks).filter((row) => Object.keys(row).length > 0)),
  };
  const changed = Object.entries(parts).filter(
    ([part]) => !dequal(before[part as keyof ConfigForm], after[part as keyof ConfigForm]),
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}
