import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isRecord } from '../../text/json.ts';
import { mergePatchBetween, mergeThreeWay } from './merge.ts';

const variable = (name: string, value = '1') => ({ name, value });
const [A, B, C] = [variable('A'), variable('B'), variable('C')];

describe('both changes are kept', () => {
  test.each([
    ['a map that both made', {}, { l: { env: 'a' } }, { l: { team: 'b' } }, { l: { env: 'a', team: 'b' } }],
    ['a list that both made', {}, { l: [A] }, { l: [B] }, { l: [B, A] }],
    ['the last key goes, another comes', { l: { a: 1 } }, {}, { l: { a: 1, b: 2 } }, { l: { b: 2 } }],
    ['the last item goes, another comes', { l: [A] }, { l: [A, B] }, {}, { l: [B] }],
    ['a named item is edited', [A], [variable('A', '2')], [B, A], [B, variable('A', '2')]],
    ['named items are reordered', [A, B], [B, A], [A, B, C], [B, A, C]],
    ['both append', ['a'], ['a', 'm'], ['a', 't'], ['a', 't', 'm']],
    ['both append the same, and one more', ['a'], ['a', 'x', 'm'], ['a', 'x'], ['a', 'x', 'm']],
    ['removals overlap', [1, 2, 3, 4], [3, 4], [1, 4], [4]],
    ['an item shifts under an edit', [1, 2], [1, 5], [0, 1, 2], [0, 1, 5]],
    ['fields of an unnamed item', [{ a: 1, b: 1 }], [{ a: 2, b: 1 }], [{ a: 1, b: 2 }], [{ a: 2, b: 2 }]],
    ['undefined is absent', { a: undefined }, { b: 1 }, { a: 1, b: undefined }, { a: 1, b: 1 }],
  ])('%s', (_, base, mine, theirs, merged) => {
    expect(mergeThreeWay<unknown>(base, mine, theirs)).toStrictEqual({ merged, clashes: [] });
  });
});

describe('the user chooses', () => {
  const env = (...items: object[]) => ({ spec: { env: items } });
  test.each([
    ['spec.env[name=A].value', env(A), env(variable('A', 'm')), env(variable('A', 't'))],
    ['spec.env[name=A].value', env(), env(variable('A', 'm')), env(variable('A', 't'))],
    ['spec.env[name=A]', env(A, B), env(B), env({ ...A, more: 1 }, B)],
    ['spec.env (order)', env(A, B, C), env(B, A, C), env(A, C, B)],
    ['labels["a.io/b"]', {}, { labels: { 'a.io/b': 'm' } }, { labels: { 'a.io/b': 't' } }],
    ['tls', { tls: { on: true, secret: 'a' } }, {}, { tls: { on: true, secret: 'b' } }],
    ['args[1]', { args: [1, 2] }, { args: [1, 3] }, { args: [1] }],
    ['moved', { moved: [1, 2, 3] }, { moved: [2, 3, 1] }, { moved: [2, 3] }],
    ['args', { args: [] }, { args: ['--port', '1'] }, { args: ['--port', '2'] }],
    ['constructor', {}, { constructor: 1 }, { constructor: [1] }],
  ])('at %s', (path, base, mine, theirs) => {
    const merge = (choices = {}) => mergeThreeWay<unknown>(base, mine, theirs, choices);
    expect(merge()).toMatchObject({ merged: theirs, clashes: [{ path }] });
    expect(merge({ [path]: 'theirs' })).toEqual({ merged: theirs, clashes: [] });
    expect(merge({ [path]: 'mine' })).toEqual({ merged: mine, clashes: [] });
  });
});

const key = fc.constantFrom('a', 'b', 'c', 'x.y', 'valueOf');
const { map } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.nat(3),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.uniqueArray(fc.record({ name: key, value: tie('value') }, { noNullPrototype: true }), {
      selector: ({ name }) => name,
    }),
    tie('map'),
  ),
  map: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
}));

const leavesOf = (value: unknown): unknown[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [value];

/** A random edit in which every new value is unique, and begins with `mark`. */
function edited(base: unknown, mark: string, dice: Iterator<number>): unknown {
  let count = 0;
  const fresh = () => `${mark}${count++}`;
  const edit = (value: unknown): unknown => {
    const roll = (): number => dice.next().value;
    if (Array.isArray(value)) {
      const items = value.filter(() => roll() > 0).map(edit);
      if (roll() === 0) items.reverse();
      const item = isRecord(value[0]) && 'name' in value[0] ? { name: fresh() } : fresh();
      return roll() < 3 ? items.toSpliced(roll(), 0, item) : items;
    }
    if (!isRecord(value)) return roll() === 0 ? fresh() : value;
    const kept = Object.entries(value).filter(() => roll() > 0);
    const added = roll() < 2 ? [[`k${roll()}`, fresh()]] : [];
    return Object.fromEntries([...kept.map(([name, child]) => [name, edit(child)]), ...added]);
  };
  return edit(base);
}

const edits = fc
  .tuple(map, fc.iterator(fc.noBias(fc.nat(7))))
  .map(([base, dice]) => [base, edited(base, 'mine', dice), edited(base, 'theirs', dice)] as const);

test('a change on one side alone, or the same on both, is the result', async () => {
  await fc.assert(
    fc.property(map, map, (base, changed) => {
      const clean = { merged: changed, clashes: [] };
      expect(mergeThreeWay(base, changed, base)).toEqual(clean);
      expect(mergeThreeWay(base, base, changed)).toEqual(clean);
      expect(mergeThreeWay(base, changed, changed)).toEqual(clean);
    }),
  );
});

test('every new value is in the result once, or else shown in a clash', async () => {
  await fc.assert(
    fc.property(edits, ([base, mine, theirs]) => {
      const { merged, clashes } = mergeThreeWay(base, mine, theirs);
      const isNew = (leaf: unknown) => /^(mine|theirs)/.test(String(leaf));
      const found = leavesOf([merged, clashes.map((clash) => clash.mine)]).filter(isNew);
      expect(new Set(found)).toEqual(new Set(leavesOf([mine, theirs]).filter(isNew)));
      const kept = leavesOf(merged).filter(isNew);
      expect(kept).toEqual([...new Set(kept)]);
    }),
    { numRuns: 400 },
  );
});

test('each clash has its own path, is the same from either side, and is settled by one choice', async () => {
  await fc.assert(
    fc.property(edits, fc.func(fc.constantFrom('mine', 'theirs')), ([base, mine, theirs], sideOf) => {
      const paths = mergeThreeWay(base, mine, theirs).clashes.map(({ path }) => path);
      const mirrored = mergeThreeWay(base, theirs, mine).clashes.map(({ path }) => path);
      expect([...new Set(paths)].sort()).toEqual(mirrored.sort());
      const choices = Object.fromEntries(paths.map((path) => [path, sideOf(path)]));
      expect(mergeThreeWay(base, mine, theirs, choices).clashes).toEqual([]);
    }),
  );
});

test('a sequence merged without a clash holds what was added and kept, once, and nothing removed', async () => {
  const list = fc.shuffledSubarray([1, 2, 3, 4, 5, 6]);
  const sorted = fc.subarray([1, 2, 3, 4, 5, 6]);
  const either = fc.oneof(list, sorted);
  await fc.assert(
    fc.property(either, either, either, (base, mine, theirs) => {
      const { merged, clashes } = mergeThreeWay(base, mine, theirs);
      fc.pre(clashes.length === 0);
      const stays = (item: number) => !base.includes(item) || (mine.includes(item) && theirs.includes(item));
      expect(merged.toSorted()).toEqual([...new Set([...mine, ...theirs])].filter(stays).sort());
    }),
    { numRuns: 3000 },
  );
});

/** RFC 7386. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const fields = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) fields.delete(name);
    else fields.set(name, patched(fields.get(name), value));
  }
  return Object.fromEntries(fields);
}

test('the patch between two objects turns one into the other, and names only what differs', async () => {
  await fc.assert(
    fc.property(map, map, (from, to) => void expect(patched(from, mergePatchBetween(from, to))).toEqual(to)),
  );
  expect(mergePatchBetween({ a: { b: 1, c: 1 }, d: [1] }, { a: { b: 1, c: undefined }, d: [1] })).toEqual({
    a: { c: null },
  });
});
