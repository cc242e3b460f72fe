import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { KubeClient } from '../kube/client.ts';
import { headerOf, namespacedKind } from '../kube/kinds.ts';
import { editablePart, Refused, saveInstance, Unconfirmed } from './save.ts';

const kind = namespacedKind('example.com/v1', 'Widget');
const header = headerOf(kind, 'a', 'ns');
const base = { ...header, metadata: { ...header.metadata, uid: 'u' }, spec: { size: 1 } };
const draft = { ...editablePart(base), spec: { size: 2, unit: 'gb' } };
// As a mutating webhook leaves it.
const written = { ...base, spec: { size: 2, unit: 'GB' } };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The write is answered with `status`, or not at all. The reads after it get `later` in turn; an Error fails one. */
async function save(edited, status, ...later) {
  const reads = [edited.base];
  const client = new KubeClient(async (path, { method } = {}) => {
    if (path.includes('dryRun')) return Response.json(written);
    if (method) {
      reads.splice(0, 1, ...later);
      if (!status) throw new TypeError('Failed to fetch');
      return Response.json({ message: 'no' }, { status });
    }
    const found = reads.length > 1 ? reads.shift() : reads[0];
    if (found instanceof Error) throw found;
    return Response.json(found ?? {}, { status: found ? 200 : 404 });
  });
  const outcome = saveInstance(client, { kind, draft, ...edited }, {}).catch((error) => error);
  await vi.runAllTimersAsync();
  return outcome;
}

const down = new Error('down');

test.for([{ base }, {}])('a write without a clear answer is read back: %#', async (edited) => {
  for (const status of [undefined, 502, 504]) {
    expect(await save(edited, status, written)).toEqual(written);
    expect(await save(edited, status, down, edited.base, written)).toEqual(written);
    expect(await save(edited, status, down)).toBeInstanceOf(Unconfirmed);
    expect(await save(edited, status, { ...base, spec: { size: 3 } })).toBeInstanceOf(Unconfirmed);
    const unsaved = await save(edited, status, edited.base);
    expect(unsaved).not.toBeInstanceOf(Unconfirmed);
    expect(unsaved.message).toContain('does not have your changes');
  }
  expect(await save(edited, 422, down)).toBeInstanceOf(Refused);
});

test('a create that the browser sent twice counts as saved', async () =>
  expect(await save({}, 409, written)).toEqual(written));

test('a second try at an unconfirmed create finds it, or stays unconfirmed', async () => {
  const retry = (transport) => saveInstance(new KubeClient(transport), { kind, draft, mayBeSaved: true }, {});
  const transport = vi.fn(async () => Response.json(draft));
  expect(await retry(transport)).toEqual(draft);
  expect(transport).toHaveBeenCalledOnce();
  await expect(retry(() => Promise.reject(down))).rejects.toThrow(Unconfirmed);
});
