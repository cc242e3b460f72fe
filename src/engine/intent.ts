import * as z from 'zod/mini';
import type { KubeClient } from '../kube/client.ts';
import { ConfigMaps, headerOf } from '../kube/kinds.ts';
import type { ConfigMap, Labels } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { INSTALL_MODES } from '../olm/bundle/installModes.ts';
import {
  INTENT_LABEL,
  intentName,
  unfinishedOf,
  type PackageIn,
  type UnfinishedAction,
} from '../olm/intents.ts';

const approval = z.enum(['Automatic', 'Manual']);
const names = z.array(z.string());
const common = { format: z.literal(1), packageName: z.string(), subscription: z.string() };

// The request is stored, never its plan: whoever can write a ConfigMap must not get to choose an admin's writes.
const schema = z.discriminatedUnion('action', [
  z.object({
    ...common,
    action: z.literal('install'),
    ...{ catalog: z.string(), catalogNamespace: z.string(), channel: z.string(), csv: z.string() },
    ...{ mode: z.enum(INSTALL_MODES), targets: names, approval, makesGroup: z.boolean() },
    extras: z.optional(
      z.object({
        template: z.boolean(),
        monitoring: z.boolean(),
        plugins: names,
        cloud: z.record(z.string(), z.string()),
      }),
    ),
  }),
  z.object({
    ...common,
    action: z.literal('change'),
    before: z.object({ channel: z.optional(z.string()), installPlanApproval: approval }),
    channel: z.optional(z.string()),
    /** The version that ran, which tells whether an upgrade has been made since. */
    csv: z.optional(z.string()),
    /** It also changes `spec.config`, whose old and new values are in the Secret. */
    config: z.optional(z.boolean()),
    /** Set where the change only takes a repair through the gate. */
    repair: z.optional(z.object({ finding: z.string(), repair: z.string() })),
  }),
  z.object({
    ...common,
    action: z.literal('uninstall'),
    csvNames: names,
    crdNames: names,
    deleteInstances: z.boolean(),
    deleteCrds: z.boolean(),
  }),
  z.object({ ...common, action: z.literal('reinstall'), csv: z.string(), csvNames: names, oldUids: names }),
  z.object({ ...common, action: z.literal('restore'), makesGroup: z.boolean() }),
]);

/** An action of several steps, saved so that it can be finished from anywhere. */
export type Intent = z.infer<typeof schema> & { namespace: string };
export type IntentOf<Each extends Intent['action']> = Extract<Intent, { action: Each }>;

/** Undefined unless it is well-formed, and of this action. It can speak only of the operator that it is named for. */
export function intentOf<Each extends Intent['action']>(
  unfinished: UnfinishedAction | undefined,
  action: Each,
): IntentOf<Each> | undefined {
  const { data } = schema.safeParse(unfinished?.saved);
  return unfinished && data?.action === action && data.packageName === unfinished.packageName
    ? ({ ...data, namespace: unfinished.namespace } as IntentOf<Each>)
    : undefined;
}

export async function findUnfinished(
  client: KubeClient,
  { namespace, packageName }: PackageIn,
): Promise<UnfinishedAction | undefined> {
  const object = await client.find(ConfigMaps, intentName(packageName), namespace).catch(ignoring(403));
  return object && unfinishedOf(object);
}

export function intentConfigMap({ namespace, ...saved }: Intent): ConfigMap & { data: Labels } {
  const header = headerOf(ConfigMaps, intentName(saved.packageName), namespace);
  return {
    ...header,
    metadata: { ...header.metadata, labels: { [INTENT_LABEL]: saved.action } },
    data: { intent: JSON.stringify(saved) },
  };
}
