import type { Schema } from '../kube/objects.ts';

const text: Schema = { type: 'string' };
const quantity: Schema = { 'x-kubernetes-int-or-string': true };
const fields = (properties: Schema['properties']): Schema => ({ type: 'object', properties });
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const oneOf = (...values: string[]): Schema => ({ type: 'string', enum: values });

const amounts: Schema = {
  ...fields({ cpu: quantity, memory: quantity, 'ephemeral-storage': quantity }),
  additionalProperties: quantity,
};
const matchExpressions = listOf(
  fields({ key: text, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: listOf(text) }),
);
const selector = fields({ matchLabels: { type: 'object', additionalProperties: text }, matchExpressions });
const podTerm = fields({ topologyKey: text, labelSelector: selector, namespaces: listOf(text) });

const affinity = (required: Schema, preferred: Schema['properties']) =>
  fields({
    requiredDuringSchedulingIgnoredDuringExecution: required,
    preferredDuringSchedulingIgnoredDuringExecution: listOf(
      fields({ weight: { type: 'integer' }, ...preferred }),
    ),
  });

const podAffinity = affinity(listOf(podTerm), { podAffinityTerm: podTerm });

/** What a descriptor says that a field is, for where its CRD leaves that open. */
export const DESCRIBED_SCHEMAS = new Map<string, Schema>([
  ['number', { type: 'number' }],
  ['podCount', { type: 'integer' }],
  ['checkbox', { type: 'boolean' }],
  ['booleanSwitch', { type: 'boolean' }],
  ['imagePullPolicy', oneOf('Always', 'IfNotPresent', 'Never')],
  ['resourceRequirements', fields({ requests: amounts, limits: amounts })],
  [
    'updateStrategy',
    fields({
      type: oneOf('RollingUpdate', 'Recreate'),
      rollingUpdate: fields({ maxUnavailable: quantity, maxSurge: quantity }),
    }),
  ],
  [
    'nodeAffinity',
    affinity(fields({ nodeSelectorTerms: listOf(fields({ matchExpressions })) }), {
      preference: fields({ matchExpressions }),
    }),
  ],
  ['podAffinity', podAffinity],
  ['podAntiAffinity', podAffinity],
]);

/** Fills in only what `own` does not say, and nothing if it is of another type. */
export function completed(own: Schema, known: Schema | undefined): Schema {
  if (!known || (own.type && own.type !== known.type)) return own;
  const names = Object.keys(own.properties ?? known.properties ?? {});
  const merged = names.map(
    (name) => [name, completed(own.properties?.[name] ?? {}, known.properties?.[name])] as const,
  );
  return { ...known, ...own, ...(names.length > 0 && { properties: Object.fromEntries(merged) }) };
}
