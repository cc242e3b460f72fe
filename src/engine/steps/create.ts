import { dequal } from 'dequal';
import type { KubeClient } from '../../kube/client.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { fieldOf } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { Moved } from '../errors.ts';
import type { StepOf } from '../plan.ts';
import type { Run } from '../run.ts';

type Create = Pick<StepOf<'create'>, 'kind' | 'object' | 'same' | 'onlyOne'>;

export async function create({ client }: Pick<Run, 'client'>, step: Create): Promise<void> {
  const { kind, object } = step;
  if (step.onlyOne) return createOnlyOne(client, step);
  const created = await client.create(kind, object).catch(ignoring(409));
  if (created) return;
  expectSame(await client.find(kind, nameOf(object), object.metadata.namespace), step);
}

async function createOnlyOne(client: KubeClient, step: Create): Promise<void> {
  const { kind, object } = step;
  const siblings = () => client.list({ kind, namespace: object.metadata.namespace });
  let found = await siblings();
  if (found.length === 0) {
    const created = await client.create(kind, object).catch(ignoring(409));
    found = await siblings();
    if (created && found.length > 1) {
      // Someone else made one under another name at the same moment. Theirs stays.
      await client.delete(kind, created);
      found = await siblings();
    }
  }
  if (found.length !== 1)
    throw new Error(
      t('The namespace has {{found}} of kind {{kind}}, not one.', { found: found.length, kind: kind.kind }),
    );
  expectSame(found[0], step);
}

function expectSame(existing: KubeObject | undefined, { object, same = [] }: Create): void {
  const values = { kind: object.kind, name: nameOf(existing ?? object) };
  if (!existing || existing.metadata.deletionTimestamp)
    throw new Error(t('{{kind}} {{name}} is being deleted.', values));
  const field = same.find((name) => !dequal(fieldOf(existing, 'spec', name), fieldOf(object, 'spec', name)));
  if (field)
    throw new Moved(t('{{kind}} {{name}} already exists with another {{field}}.', { ...values, field }));
}
