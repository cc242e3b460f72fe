import { isMap } from '../../text/exactJson.ts';
import { alignment, areTangled, bothAdditions } from './alignment.ts';
import { childOf, isSameJson, keysOf } from './sameJson.ts';

export type Side = 'mine' | 'theirs';

/** Something that both sides changed, each in its own way. */
export interface Clash {
  /** Such as `spec.config.env[name=FOO].value`. An item without a name goes by its index in the base. */
  path: string;
  base: unknown;
  mine: unknown;
  theirs: unknown;
}

type Versions<T = unknown> = Record<'base' | Side, T>;
type Fields = Record<string, unknown>;
type Settle = (clash: Clash) => unknown;

// Not `key`, `type` or `port`: two different items may share those.
const IDENTITIES = ['name', 'id', 'mountPath'];

const each = <T, U>({ base, mine, theirs }: Versions<T>, pick: (version: T) => U): Versions<U> => ({
  base: pick(base),
  mine: pick(mine),
  theirs: pick(theirs),
});

/**
 * Makes the changes from `base` to `mine` again in `theirs`, down to map keys and list items. `clashes` are
 * those that `choices` leaves open; `merged` holds theirs for them.
 */
export function mergeThreeWay<T>(
  base: T,
  mine: T,
  theirs: T,
  choices: Record<string, Side> = {},
): { merged: T; clashes: Clash[] } {
  const clashes: Clash[] = [];
  const merged = merge({ base, mine, theirs }, '', (clash) => {
    const side = childOf(choices, clash.path);
    if (!side) clashes.push(clash);
    return side === 'mine' ? clash.mine : clash.theirs;
  });
  return { merged: merged as T, clashes };
}

/** The JSON merge patch (RFC 7386) that turns `from` into `to`. It cannot set a field to null. */
export function mergePatchBetween(from: unknown, to: unknown): object {
  const changed = keysOf(...[from, to].filter(isMap)).flatMap((key) => {
    const [before, after] = [childOf(from, key), childOf(to, key)];
    if (isSameJson(before, after)) return [];
    return [[key, isMap(after) ? mergePatchBetween(before, after) : (after ?? null)] as const];
  });
  return Object.fromEntries(changed);
}

/** `canDescend` says whether changes on both sides may be merged inside the value. */
function merge(versions: Versions, path: string, settle: Settle, canDescend = true): unknown {
  const { base, mine, theirs } = versions;
  if (isSameJson(base, mine) || isSameJson(mine, theirs)) return theirs;
  if (isSameJson(base, theirs)) return mine;
  const present = [base, mine, theirs].filter((version) => version !== undefined);
  const isRemoved = mine === undefined || theirs === undefined;
  const unlessEmptied = (value: object) => (isRemoved && Object.keys(value).length === 0 ? undefined : value);

  if (canDescend && present.every(Array.isArray)) {
    const lists = each(versions, (list = []) => list as unknown[]);
    const items = mergeNamedItems(lists, path, settle) ?? mergeSequence(lists, path, settle);
    if (items) return unlessEmptied(items);
  } else if (canDescend && present.every(isMap)) {
    const maps = each(versions, (map = {}) => map as Fields);
    // A choice inside a map that one side removed would bring back only a part of it.
    if (!isRemoved || mergeThreeWay(maps.base, maps.mine, maps.theirs).clashes.length === 0)
      return unlessEmptied(mergeMaps(maps, path, settle));
  }
  return settle({ path, ...versions });
}

function mergeMaps(maps: Versions<Fields>, path: string, settle: Settle): Fields {
  const entries = keysOf(maps.theirs, maps.mine).map((key) => {
    const step = /^[\w-]+$/.test(key) ? `${path && '.'}${key}` : `[${JSON.stringify(key)}]`;
    const children = each(maps, (map) => childOf(map, key));
    return [key, merge(children, path + step, settle)] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Undefined unless some field tells all the items apart. */
function mergeNamedItems(lists: Versions<unknown[]>, path: string, settle: Settle): unknown[] | undefined {
  const namesIn = (list: unknown[], field: string) =>
    list.map((item) => childOf(item, field)).filter((name) => typeof name === 'string');
  const field = IDENTITIES.find((candidate) =>
    Object.values(lists).every((list) => new Set(namesIn(list, candidate)).size === list.length),
  );
  if (!field) return undefined;
  const names = each(lists, (list) => namesIn(list, field));
  return mergeOrder(names, path, settle)
    .map((name) => {
      const item = each(lists, (list) => list.find((candidate) => childOf(candidate, field) === name));
      const step = `[${field}=${/^[\w./-]+$/.test(name) ? name : JSON.stringify(name)}]`;
      return merge(item, path + step, settle, item.mine !== undefined && item.theirs !== undefined);
    })
    .filter((item) => item !== undefined);
}

/** Order can matter: a variable can only refer to those before it. */
function mergeOrder(names: Versions<string[]>, path: string, settle: Settle): string[] {
  const isInAll = (name: string) => Object.values(names).every((list) => list.includes(name));
  const orders = each(names, (list) => list.filter(isInAll));
  const isTheirs = isSameJson(merge(orders, `${path} (order)`, settle, false), orders.theirs);
  const [order, others] = isTheirs ? [[...names.theirs], names.mine] : [[...names.mine], names.theirs];
  let next = order.length;
  for (const name of others.toReversed()) {
    if (order.includes(name)) next = order.indexOf(name);
    else order.splice(next, 0, name);
  }
  return order;
}

/** Undefined where it cannot be told which item became which. */
function mergeSequence(lists: Versions<unknown[]>, path: string, settle: Settle): unknown[] | undefined {
  const mine = alignment(lists.base, lists.mine);
  const theirs = alignment(lists.base, lists.theirs);
  if (areTangled(mine, theirs)) return undefined;
  return mine.flatMap((slot, index) => {
    const other = theirs[index] ?? slot;
    const item = { base: slot.before, mine: slot.after, theirs: other.after };
    const isEdited = isEditOf(item.base, item.mine) && isEditOf(item.base, item.theirs);
    const merged = merge(item, `${path}[${index}]`, settle, isEdited);
    return [...bothAdditions(other.added, slot.added), ...(merged === undefined ? [] : [merged])];
  });
}

/** Whether it is still the same item, rather than another in its place: half of its fields remain. */
function isEditOf(before: unknown, after: unknown): boolean {
  if (!isMap(before) || !isMap(after)) return false;
  const keys = Object.keys(before);
  return keys.filter((key) => isSameJson(before[key], childOf(after, key))).length * 2 >= keys.length;
}

/** Where both sides changed the same thing, mine stays. */
export function mergeKeepingMine<T>(base: T, mine: T, theirs: T): T {
  return merge({ base, mine, theirs }, '', (clash) => clash.mine) as T;
}
