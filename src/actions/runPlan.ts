import type { KubeClient } from '../kube/client';
import { nameOf, type KubeObject } from '../kube/objects';
import { ignoring, messageOf } from '../kube/transport';
import { t } from '../text/translate';
import type { Plan, Step } from './plan';

export class StepError extends Error {
  constructor(
    readonly step: Step,
    cause: unknown,
  ) {
    super(`${step.title}: ${messageOf(cause)}`, { cause });
  }
}

/** Runs the steps in order and stops at the first that fails. Running a plan again is safe. */
export async function runPlan(client: KubeClient, plan: Plan, onStep?: (step: Step) => void): Promise<void> {
  for (const step of plan.steps) {
    onStep?.(step);
    try {
      await (step.write === 'create' ? create(client, step) : createOnlyOne(client, step));
    } catch (cause) {
      throw new StepError(step, cause);
    }
  }
}

/** Returns the object if this call made it. One that exists must already be what was asked for. */
async function create(client: KubeClient, { kind, object }: Step): Promise<KubeObject | undefined> {
  const created = await client.create(kind, object).catch(ignoring(409));
  if (created || !object.spec) return created;
  expectSameSpec(await client.find(kind, nameOf(object), object.metadata.namespace), object);
  return undefined;
}

async function createOnlyOne(client: KubeClient, step: Step): Promise<void> {
  const siblings = () => client.list({ kind: step.kind, namespace: step.object.metadata.namespace });
  let found = await siblings();
  if (found.length === 0) {
    const created = await create(client, step);
    found = await siblings();
    if (created && found.length > 1) {
      // Someone else made one under another name at the same moment. Theirs stays.
      await client.delete(step.kind, created);
      found = await siblings();
    }
  }
  if (found.length !== 1) {
    throw new Error(
      t('The namespace has {{found}} of kind {{kind}}, not one.', {
        found: found.length,
        kind: step.kind.kind,
      }),
    );
  }
  expectSameSpec(found[0], step.object);
}

function expectSameSpec(existing: KubeObject | undefined, wanted: Step['object']): void {
  const actual = (existing as { spec?: Record<string, unknown> } | undefined)?.spec ?? {};
  const differing = Object.entries(wanted.spec as Record<string, unknown>).find(
    ([field, value]) => JSON.stringify(actual[field]) !== JSON.stringify(value),
  );
  if (existing && !existing.metadata.deletionTimestamp && !differing) return;
  const values = { kind: wanted.kind, name: nameOf(existing ?? wanted), field: differing?.[0] };
  throw new Error(
    existing && differing
      ? t('{{kind}} {{name}} already exists with another {{field}}.', values)
      : t('{{kind}} {{name}} is being deleted.', values),
  );
}
