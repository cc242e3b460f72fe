import pLimit from 'p-limit';
import { annotated, copyOf, FROM_BUNDLE } from '../../engine/owners.ts';
import { uidOf, type Seen } from '../../engine/plan.ts';
import { readerOf, type Cluster, type ClusterReader } from '../../engine/proposal.ts';
import { holdsData } from '../../engine/worth.ts';
import type { KubeClient } from '../../kube/client.ts';
import { headerOf, Namespaces, type Kind } from '../../kube/kinds.ts';
import {
  isNamespaceName,
  nameOf,
  namespaceOf,
  type Crd,
  type KubeObject,
  type Manifest,
} from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import { asWritten } from '../../olm/asWritten.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import type { ClusterExtension } from '../../olm/v1/types.ts';
import { objectId } from '../../review/evidence.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';
import { listAt } from '../../text/json.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import { contentsOfExtension, findExtension } from '../extension/remove.ts';
import { withSpec } from '../gateSteps.ts';
import { belongingsOf, uidsOf } from '../removal/belongings.ts';
import { surveyOperator } from '../removal/survey.ts';
import { belongsInBackup, revisionOf } from './contents.ts';

/** On a ClusterExtension in a backup, whose own spec may name only a range. */
export const RUNNING_VERSION = 'operator-hub/running-version';

export interface Backup {
  objects: Manifest[];
  /** What should be in it and could not be read. */
  missing: string[];
  /** Of its instances, Secrets and ConfigMaps, to tell later whether it is still whole. */
  revisions: string[];
}

interface Contents {
  /** What installs the operator, as it is to be written again. */
  install: Manifest[];
  owners: KubeObject[];
  crds: Crd[];
  instances: KubeObject[];
  bundled?: Seen[];
  missing?: string[];
}

/** All that it takes to put an operator and its instances back, whatever an uninstall goes on to delete. */
export async function takeBackup(cluster: Cluster, namespace: string, name: string): Promise<Backup> {
  const context = readerOf(cluster);
  const extension = await findExtension(cluster.client, namespace, name);
  return backupOf(
    context,
    await (extension ? ofExtension(cluster.client, extension) : ofClassic(context, namespace, name)),
    namespace,
  );
}

/** One instance, with the Secrets, ConfigMaps and instances that it owns. */
export async function backUpInstance(cluster: Cluster, kind: Kind, object: KubeObject): Promise<Backup> {
  const live = await cluster.client.find(kind, nameOf(object), object.metadata.namespace);
  return backupOf(
    readerOf(cluster),
    { install: [], owners: [], crds: [], instances: [live ?? object] },
    namespaceOf(object),
  );
}

async function backupOf(context: ClusterReader, contents: Contents, namespace: string): Promise<Backup> {
  const { client } = context;
  const { install, owners, crds, instances, bundled = [], missing = [] } = contents;
  const cascade = await context.dependents.of([...owners, ...instances]);
  const isFromBundle = new Set(uidsOf(bundled));
  const wanted = cascade.objects.filter(
    (seen) => isFromBundle.has(uidOf(seen.object)) || belongsInBackup(seen),
  );
  const limit = pLimit(16);
  const read = async ({ kind, object }: Seen) => {
    const live = await limit(() => client.find(kind, nameOf(object), object.metadata.namespace)).catch(
      (error: unknown) => {
        ignoring(403)(error);
        missing.push(objectId(object));
      },
    );
    if (!live) return [];
    return [
      isFromBundle.has(uidOf(live)) ? annotated(copyOf(live), { [FROM_BUNDLE]: 'true' }) : copyOf(live),
    ];
  };
  const readAll = async (all: Seen[]) => (await Promise.all(all.map(read))).flat();
  const [configuration, owned] = await Promise.all([
    readAll(wanted.filter((seen) => !holdsData(seen))),
    readAll(wanted.filter(holdsData)),
  ]);
  const objects = [...configuration, ...install, ...instances.map(copyOf), ...owned];
  const targets = install.flatMap((object) => listAt(object, 'spec', 'targetNamespaces').map(String));
  const namespaces = distinct([namespace, ...targets, ...objects.map(namespaceOf)]).filter(isNamespaceName);
  return {
    objects: [
      ...(await Promise.all(namespaces.map((each) => namespaceCopy(client, each)))),
      ...crds.map((crd) => asWritten({ ...crd })),
      ...objects,
    ],
    revisions: [...instances, ...wanted.map(({ object }) => object)].map(revisionOf),
    missing: [...missing, ...cascade.unread.map((kind) => t('any {{kind}} that it owns', { kind }))],
  };
}

async function namespaceCopy(client: KubeClient, name: string): Promise<Manifest> {
  const live = await client.find(Namespaces, name).catch(ignoring(403));
  return { ...copyOf(live ?? headerOf(Namespaces, name)), spec: undefined };
}

async function ofClassic(context: ClusterReader, namespace: string, name: string): Promise<Contents> {
  const survey = await surveyOperator(context, namespace, name);
  const { snapshot, subscriptions, csvs, crds, operator } = survey;
  const running = csvs.find(({ status }) => status?.phase === 'Succeeded') ?? operator?.csvs.at(-1);
  const atRunningVersion = (subscription: Subscription) =>
    withSpec(subscription, {
      installPlanApproval: chosenApproval(subscription),
      startingCSV:
        running?.metadata.name ?? subscription.status?.installedCSV ?? subscription.status?.currentCSV,
    });
  return {
    install: [...snapshot.list(OperatorGroups, namespace), ...subscriptions.map(atRunningVersion)].map(
      copyOf,
    ),
    owners: [...subscriptions, ...csvs],
    crds: crds.map(({ crd }) => crd).filter(({ spec }) => spec),
    instances: crds.flatMap((use) => use.instances ?? []).map(({ object }) => object),
    bundled: (await belongingsOf(context, survey)).bundled,
    missing: crds
      .filter(({ unread }) => unread)
      .map(({ crd }) => t('the objects of {{name}}', { name: nameOf(crd) })),
  };
}

/** Without its CRDs: OLM v1 takes over none that it did not create. */
async function ofExtension(client: KubeClient, extension: ClusterExtension): Promise<Contents> {
  const { instances } = await contentsOfExtension(client, nameOf(extension));
  const version = extension.status?.install?.bundle.version;
  return {
    install: [annotated(copyOf(extension), version ? { [RUNNING_VERSION]: version } : {})],
    owners: [extension],
    crds: [],
    instances: instances.map(({ object }) => object),
  };
}

/** What a backup holds and what it does not, a sentence each. */
export function describeBackup({ objects, missing }: Omit<Backup, 'revisions'>): string[] {
  const counts = [...groupBy(objects, ({ kind }) => kind)].map(([kind, all]) => `${all.length} ${kind}`);
  return [
    t('It holds {{contents}}.', { contents: listOf(counts) }),
    t('Keep it secret: Secrets, settings and instances can hold passwords.'),
    t(
      'The contents of volumes are not in it, nor statuses, edits to the CSV, or objects that the operator and its instances only refer to.',
    ),
    ...(missing.length > 0
      ? [t('These could not be read, and are missing: {{missing}}.', { missing: someOf(missing, 10) })]
      : []),
  ];
}

export function backupText(backup: Backup): string {
  const lines = [
    t('A backup by operator-hub. To put it back, run: operator-hub restore FILE'),
    ...describeBackup(backup),
  ];
  return lines.map((line) => `# ${line.replace(/\s+/g, ' ')}\n`).join('') + toYamlStream(backup.objects);
}
