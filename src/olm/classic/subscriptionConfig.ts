import { isLabelKey, isLabelValue } from '../../kube/labels.ts';
import { t } from '../../text/translate.ts';
import { compareMinors } from '../openshift/compatibility.ts';
import type { Subscription } from '../types.ts';
import { parseQuantity, UNIT } from './quantity.ts';

export type Config = NonNullable<Subscription['spec']['config']>;

/** A row keeps the fields that the form has no column for, such as `valueFrom`. */
export type Row = Record<string, unknown>;

/** A Subscription's `spec.config` as tables. Unlike its maps, they can hold a key that is missing or repeated. */
export type ConfigRows = Record<'env' | 'resources' | 'nodeSelector' | 'tolerations', Row[]>;

export interface RowProblem {
  part: keyof ConfigRows;
  index: number;
  column: string;
  message: string;
}

/** What is wrong with each column of one row. */
type Verdict = Record<string, string | false | undefined>;

export const BOUNDS = ['requests', 'limits'] as const;
const EFFECTS = ['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute'];
const HUGE_PAGES = 'hugepages-';
const MEBIBYTE = 1024n * 1024n * UNIT;

export const textOf = (row: Row, column: string): string =>
  ['string', 'number'].includes(typeof row[column]) ? String(row[column]) : '';

export function rowsOf({
  env = [],
  resources = {},
  nodeSelector = {},
  tolerations = [],
}: Config = {}): ConfigRows {
  const names = new Set(BOUNDS.flatMap((bound) => Object.keys(resources[bound] ?? {})));
  return {
    env,
    resources: [...names].map((name) => ({
      name,
      requests: resources.requests?.[name],
      limits: resources.limits?.[name],
    })),
    nodeSelector: Object.entries(nodeSelector).map(([key, value]) => ({ key, value })),
    tolerations: tolerations as Row[],
  };
}

/**
 * What Kubernetes would refuse in the operator's Deployment. The Subscription itself takes most of it, and OLM then
 * fails the operator. Without a version, the rules are those of the latest Kubernetes.
 */
export function configProblems(
  config: Config | undefined,
  kubernetesVersion?: string,
): { path: string; message: string }[] {
  const rows = rowsOf(config);
  return rowProblems(rows, kubernetesVersion).map(({ part, index, column, message }) => {
    const row = rows[part][index] ?? {};
    const bound = column !== 'name' ? column : row.limits === undefined ? 'requests' : 'limits';
    const paths = {
      env: `[${index}].${column}`,
      tolerations: `[${index}].${column}`,
      resources: `.${bound}[${textOf(row, 'name')}]`,
      nodeSelector: `[${textOf(row, 'key')}]`,
    };
    return { path: `spec.config.${part}${paths[part]}`, message };
  });
}

export function rowProblems(rows: ConfigRows, kubernetesVersion?: string): RowProblem[] {
  const check = (part: keyof ConfigRows, verdictOn: (row: Row) => Verdict, unique?: string) =>
    rows[part].flatMap((row, index) => {
      const verdict = verdictOn(row);
      if (unique && rows[part].slice(0, index).some((earlier) => earlier[unique] === row[unique]))
        verdict[unique] ||= t('{{name}} is already listed above.', { name: textOf(row, unique) });
      return Object.entries(verdict).flatMap(([column, message]) =>
        message ? [{ part, index, column, message }] : [],
      );
    });
  const hasCompute = rows.resources.some(({ name }) => name === 'cpu' || name === 'memory');
  return [
    ...check('env', (row) => checkVariable(row, kubernetesVersion), 'name'),
    ...check('resources', (row) => checkResource(row, hasCompute), 'name'),
    ...check('nodeSelector', (row) => ({ key: checkKey(row), value: checkValue(row) }), 'key'),
    ...check('tolerations', checkToleration),
  ];
}

function checkVariable(row: Row, kubernetesVersion: string | undefined): Verdict {
  const isStrict = (compareMinors(kubernetesVersion, '1.32') ?? 0) < 0;
  return {
    name: checkVariableName(textOf(row, 'name'), isStrict),
    value: textOf(row, 'value') && row.valueFrom !== undefined && t('Set either value or valueFrom.'),
  };
}

function checkVariableName(name: string, isStrict: boolean): string | undefined {
  if (!name) return t('Enter the name of the variable.');
  if (name.includes('=')) return t('A name cannot contain "=". Enter the value in its own field.');
  if (name !== name.trim()) return t('Remove the space before or after the name.');
  if (!/^[ -~]+$/.test(name)) return t('Use only printable ASCII characters.');
  return isStrict && !/^(?!\d|\.\.|\.$)[\w.-]+$/.test(name)
    ? t('Before Kubernetes 1.32, a name has only letters, digits, "_", "-" and ".", and no digit first.')
    : undefined;
}

/** One that a device plugin or the like offers. */
const isExtended = (name: string) => name.includes('/') && !name.includes('kubernetes.io/');

const pageSizeOf = (name: string) =>
  name.startsWith(HUGE_PAGES) ? parseQuantity(name.slice(HUGE_PAGES.length)) : undefined;

function isResourceName(name: string): boolean {
  if (!isLabelKey(name)) return false;
  if (isExtended(name)) return !name.startsWith('requests.') && isLabelKey(`requests.${name}`);
  const pageSize = pageSizeOf(name) ?? 0n;
  const isStandard = ['cpu', 'memory', 'ephemeral-storage'].includes(name);
  return isStandard || name.includes('/') || (pageSize > 0n && pageSize % UNIT === 0n);
}

function checkResource(row: Row, hasCompute: boolean): Verdict {
  const name = textOf(row, 'name');
  const [requests, limits] = BOUNDS.map((bound) =>
    row[bound] === undefined ? undefined : checkAmount(name, textOf(row, bound), bound),
  );
  const verdict = {
    name: isResourceName(name)
      ? pageSizeOf(name) !== undefined && !hasCompute && t('Huge pages need a row for cpu or memory too.')
      : t('Enter cpu, memory, ephemeral-storage, hugepages-2Mi, or a name such as nvidia.com/gpu.'),
    requests,
    limits,
  };
  return verdict.name || requests || limits ? verdict : compareBounds(name, row);
}

function checkAmount(name: string, text: string, bound: string): string | undefined {
  const amount = parseQuantity(text);
  if (amount === undefined)
    return name === 'cpu'
      ? t('Enter a quantity such as 500m or 2.')
      : t('Enter a quantity such as 512Mi, 2Gi or 500M.');
  if (amount < 0n) return t('It cannot be negative.');
  if (isExtended(name) && amount % UNIT !== 0n) return t('Enter a whole number.');
  if (amount % (pageSizeOf(name) || 1n) !== 0n) return t('Enter a multiple of the page size.');
  // Kubernetes takes 512 as bytes and 512m as half a byte, and the container then never starts.
  return name === 'memory' && bound === 'limits' && amount > 0n && amount < MEBIBYTE
    ? t('{{amount}} is less than 1Mi, in which no container starts. Use a unit such as Mi or Gi.', {
        amount: text,
      })
    : undefined;
}

function compareBounds(name: string, row: Row): Verdict {
  const [request, limit] = BOUNDS.map((bound) => parseQuantity(textOf(row, bound)));
  if (request === undefined) return { limits: limit === undefined && t('Enter a request or a limit.') };
  if (isExtended(name) || name.startsWith(HUGE_PAGES))
    return { limits: limit !== request && t('The limit of {{name}} must equal its request.', { name }) };
  const isAbove = limit !== undefined && request > limit;
  return {
    requests: isAbove && t('It cannot be above the limit of {{limit}}.', { limit: textOf(row, 'limits') }),
  };
}

const checkKey = (row: Row) =>
  !isLabelKey(textOf(row, 'key')) &&
  t(
    'Enter a key such as disk or example.com/disk: up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.',
  );

const checkValue = (row: Row) =>
  !isLabelValue(textOf(row, 'value')) &&
  t('Use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.');

function checkToleration(row: Row): Verdict {
  const operator = textOf(row, 'operator') || 'Equal';
  const effect = textOf(row, 'effect');
  return {
    key: textOf(row, 'key')
      ? checkKey(row)
      : operator === 'Equal' && t('Enter a key, or use Exists to tolerate every taint.'),
    operator: !['Equal', 'Exists'].includes(operator) && t('Enter Equal or Exists.'),
    value:
      operator === 'Exists'
        ? textOf(row, 'value') && t('Leave the value empty with Exists.')
        : checkValue(row),
    effect:
      row.tolerationSeconds === undefined
        ? !EFFECTS.includes(effect) &&
          t('Enter NoSchedule, PreferNoSchedule or NoExecute, or nothing for all.')
        : effect !== 'NoExecute' && t('This toleration has tolerationSeconds, so it must be NoExecute.'),
  };
}
