import pLimit from 'p-limit';
import { Crds } from '../../../kube/kinds.ts';
import { liveLookup, type Lookup } from '../../../kube/lookup.ts';
import { isSameJson } from '../../../kube/merge/sameJson.ts';
import { contentOf, nameOf, type KubeObject, type Manifest } from '../../../kube/objects.ts';
import { ApiError, messageOf } from '../../../kube/transport.ts';
import { objectId } from '../../../review/evidence.ts';
import { hasContent } from '../../../review/overwrites.ts';
import { t } from '../../../text/translate.ts';
import { Hopeless, mayPass } from '../../errors.ts';
import { ownerlessNotice, recordedOwners, withoutRecords, withOwners } from '../../owners.ts';
import { uidOf, type StepOf } from '../../plan.ts';
import { lastingFor, waitUntil, type Run } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';
import { changedSince } from '../asReviewed.ts';

const AT_ONCE = 8;

async function findLive(lookup: Lookup, object: KubeObject) {
  const kind = await lookup.kindOf(object.apiVersion, object.kind);
  if (!kind)
    throw new ApiError(
      404,
      t('This cluster does not serve {{kind}} ({{apiVersion}}).', {
        kind: object.kind,
        apiVersion: object.apiVersion,
      }),
    );
  return {
    kind,
    live: (await lookup.find(kind, nameOf(object), object.metadata.namespace)) as Manifest | undefined,
  };
}

/** Tries each again while any fails: a webhook may not answer yet, or may want another of them first. */
export async function put(run: Run, { objects, overwrite, leave }: StepOf<'put'>): Promise<void> {
  const { client } = run;
  const [shown, left] = [
    new Map(overwrite.map((object) => [uidOf(object), object])),
    new Set(leave.map(uidOf)),
  ];
  const open = new Set(objects);
  const hasLasted = lastingFor(TIMINGS.lastingFailure);

  async function putOne(lookup: Lookup, saved: Manifest): Promise<void> {
    const object = withoutRecords(saved);
    const { kind, live } = await findLive(lookup, object);
    if (live?.metadata.deletionTimestamp) throw new ApiError(409, t('It is still being deleted.'));
    if (!live) await client.create(kind, object);
    else if (!left.has(uidOf(live)) && kind.kind !== Crds.kind && !hasContent(live, object)) {
      const reviewed = shown.get(uidOf(live));
      if (!reviewed || !isSameJson(contentOf(reviewed), contentOf(live))) throw changedSince(live);
      const { labels, annotations } = object.metadata;
      const metadata = {
        ...live.metadata,
        labels: { ...live.metadata.labels, ...labels },
        annotations: { ...live.metadata.annotations, ...annotations },
      };
      await client.replace(kind, { ...object, metadata });
    }
    open.delete(saved);
  }

  await waitUntil(run, async (_watched, again) => {
    const [lookup, before] = [liveLookup(client), open.size];
    const [tried, limit] = [[...open], pLimit(AT_ONCE)];
    const results = await Promise.allSettled(tried.map((object) => limit(putOne, lookup, object)));
    const failures = results.flatMap((result, index) =>
      result.status === 'rejected' ? [{ error: result.reason as unknown, object: tried[index] }] : [],
    );
    const fatal = failures.find(({ error }) => !(error instanceof ApiError));
    if (fatal) throw fatal.error;
    const [first] = failures;
    if (!first?.object) return undefined;
    const message = t('{{object}} could not be restored: {{reason}}', {
      object: objectId(first.object),
      reason: messageOf(first.error),
    });
    if (hasLasted(open.size === before && !mayPass(first.error), again)) throw new Hopeless(message);
    again(TIMINGS.retry);
    return message;
  });
}

export async function link({ client, emit }: Run, { objects }: StepOf<'link'>): Promise<void> {
  const lookup = liveLookup(client);
  for (const object of objects) {
    const { kind, live } = await findLive(lookup, object);
    if (!live) throw changedSince(object);
    const { references, missing } = await withOwners(lookup, live, recordedOwners(object));
    if (!isSameJson(references, live.metadata.ownerReferences ?? []))
      await client.patch(kind, live, {
        metadata: { resourceVersion: live.metadata.resourceVersion, ownerReferences: references },
      });
    if (missing.length > 0 && references.length === 0)
      emit({ type: 'notice', message: ownerlessNotice(live, missing) });
  }
}
