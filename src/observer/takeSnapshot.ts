import type { KubeClient } from '../kube/client.ts';
import { Crds, kindDefinedBy } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { crdNamesOf } from '../olm/classic/ownership.ts';
import { itemId, RECORD_KEY, toStored, type SnapshotRecord } from '../saved/format.ts';
import { Redactor, type Inclusion } from '../saved/redact.ts';
import { distinct } from '../text/groupBy.ts';
import { examineCluster } from './examine.ts';

/** A List for support, from which the doctor reaches the same findings as from the cluster. */
export async function takeSnapshot(
  client: KubeClient,
  namespace: string | undefined,
  include: Inclusion[],
): Promise<object> {
  const { snapshot, answers, needs, operators, installations } = await examineCluster(client, namespace);
  const answered = needs.map((need) => [need, answers.get(need.key) ?? {}] as const);
  const objects = [
    ...answered.flatMap(([, answer]) => answer.objects ?? []),
    ...snapshot.readings.flatMap((reading) => reading.objects),
  ].sort(partialFirst);
  const redactor = new Redactor(objects, include);
  const items = new Map(
    objects.filter(redactor.isRelevant).map((object) => [itemId(object), redactor.object(object)]),
  );
  if (include.includes('instances')) {
    const crds = [
      ...operators.flatMap(({ csv }) => (csv ? crdNamesOf(csv, 'owned') : [])),
      ...installations.flatMap(({ apis }) => apis.map(({ name }) => name)),
      ...needs.flatMap((need) => (need.what === 'instances' ? need.crd : [])),
    ];
    for (const object of await instancesOf(client, distinct(crds))) items.set(itemId(object), object);
  }

  const record: SnapshotRecord = {
    format: 2,
    takenAt: new Date(snapshot.now).toISOString(),
    namespace,
    read: snapshot.readings
      .filter(({ name }) => !name)
      .map(({ kind: { apiVersion, kind }, namespace: where }) => ({ apiVersion, kind, namespace: where })),
    servedApis: snapshot.servedApis && [...snapshot.servedApis],
    answers: answered.map(([need, answer]) => ({
      need: toStored(need),
      objects: answer.objects?.filter(redactor.isRelevant).map(itemId),
      ...redactor.answer(answer),
    })),
  };
  return { apiVersion: 'v1', items: [...items.values()], kind: 'List', metadata: {}, [RECORD_KEY]: record };
}

/** So that an object's metadata alone never replaces the whole of it. */
const partialFirst = (a: KubeObject, b: KubeObject) => Object.keys(a).length - Object.keys(b).length;

async function instancesOf(client: KubeClient, crdNames: string[]): Promise<KubeObject[]> {
  const lists = crdNames.map(async (name) => {
    const crd = await client.find(Crds, name).catch(ignoring(403));
    const kind = crd && kindDefinedBy(crd);
    return (kind && (await client.list({ kind }).catch(ignoring(403, 404)))) ?? [];
  });
  return (await Promise.all(lists)).flat();
}
