import * as z from 'zod/mini';
import type { KubeClient } from '../kube/client.ts';
import { ConfigMaps, headerOf, Secrets } from '../kube/kinds.ts';
import { namespaceOf, type ConfigMap } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { INTENT_LABEL, intentName, intentsQuery } from '../olm/gate.ts';
import { INSTALL_MODES } from '../olm/installModes.ts';
import { refusal, type Concern } from '../review/concern.ts';
import { jsonOrUndefined } from '../text/json.ts';
import { t } from '../text/translate.ts';
import type { Doomed, Prerequisite, Step } from './plan.ts';

const approval = z.enum(['Automatic', 'Manual']);
const names = z.array(z.string());
const common = { format: z.literal(1), packageName: z.string(), subscription: z.string() };

// The request is stored, never its plan: whoever can write a ConfigMap must not get to choose an admin's writes.
const intent = z.discriminatedUnion('action', [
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
]);

/** An action of several steps, saved so that it can be finished from anywhere. */
export type Intent = z.infer<typeof intent> & { namespace: string };
export type IntentOf<Action extends Intent['action']> = Extract<Intent, { action: Action }>;

/** The Secret in which a reinstall keeps what must not go into a ConfigMap. */
export const stashOf = ({ namespace, packageName }: Intent): Doomed => ({
  kind: Secrets,
  object: headerOf(Secrets, intentName(packageName), namespace),
});

export function readIntent(configMap: ConfigMap | undefined): Intent | undefined {
  const parsed = intent.safeParse(jsonOrUndefined(configMap?.data?.intent));
  return configMap && parsed.success ? { ...parsed.data, namespace: namespaceOf(configMap) } : undefined;
}

export async function findIntent(
  client: KubeClient,
  namespace: string,
  packageName: string,
): Promise<Intent | undefined> {
  const found = await client
    .list({ ...intentsQuery(namespace), name: intentName(packageName) })
    .catch(ignoring(403));
  return readIntent(found?.[0]);
}

export function saveIntent({ namespace, ...saved }: Intent, replace = false): Step {
  const header = headerOf(ConfigMaps, intentName(saved.packageName), namespace);
  const metadata = { ...header.metadata, labels: { [INTENT_LABEL]: saved.action } };
  const object = { ...header, metadata, data: { intent: JSON.stringify(saved) } };
  return {
    name: 'intent',
    title: t('Note this action in a ConfigMap, so that it can be resumed'),
    do: 'create',
    kind: ConfigMaps,
    object,
    replace,
  };
}

/** For a step after which only the saved intent can tell what is left to do. */
export const needsIntent = ({ namespace, packageName }: Intent): Prerequisite => ({
  step: 'intent',
  kind: ConfigMaps,
  namespace,
  name: intentName(packageName),
});

export function forgetIntent(
  { namespace, packageName }: Pick<Intent, 'namespace' | 'packageName'>,
  ...first: Doomed[]
): Step {
  const objects = [
    ...first,
    { kind: ConfigMaps, object: headerOf(ConfigMaps, intentName(packageName), namespace) },
  ];
  return { name: 'finish', title: t('Remove the note'), do: 'delete', objects };
}

export const unfinishedRefusal = ({ action }: Intent): Concern =>
  refusal(
    'unfinished',
    t('An earlier action on this operator ({{action}}) was cut short; finish that first.', { action }),
  );
