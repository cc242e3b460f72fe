import { isSameJson } from './sameJson.ts';

/** What one side did to an item of a list. One more slot, with no item, stands for the list's end. */
interface Slot {
  /** Put in ahead of the item. */
  added: unknown[];
  before?: unknown;
  /** Absent if the item was removed. */
  after?: unknown;
  /** It is among items that gave way to more or fewer others, so it may have been edited or removed. */
  isUnclear?: boolean;
}

const has = (items: unknown[], item: unknown) => items.some((other) => isSameJson(other, item));

/** The indexes, in each list, of their longest common subsequence. */
function commonItems(one: unknown[], other: unknown[]): [number, number][] {
  const width = other.length + 1;
  const lengths = new Uint32Array((one.length + 1) * width);
  const from = (i: number, j: number) => lengths[i * width + j] ?? 0;
  for (let i = one.length - 1; i >= 0; i--)
    for (let j = other.length - 1; j >= 0; j--)
      lengths[i * width + j] = isSameJson(one[i], other[j])
        ? from(i + 1, j + 1) + 1
        : Math.max(from(i + 1, j), from(i, j + 1));
  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < one.length && j < other.length;) {
    if (isSameJson(one[i], other[j])) pairs.push([i++, j++]);
    else if (from(i + 1, j) >= from(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

/** How `edited` came from `base`: a slot for each item of `base`, and one for its end. */
export function alignment(base: unknown[], edited: unknown[]): Slot[] {
  const slots: Slot[] = [];
  let next = 0;
  for (const [i, j] of [...commonItems(base, edited), [base.length, edited.length] as const]) {
    const [gone, come] = [base.slice(slots.length, i), edited.slice(next, j)];
    const isOneForOne = gone.length === come.length;
    const isUnclear = !isOneForOne && come.length > 0;
    gone.forEach((before, index) =>
      slots.push({
        added: isUnclear && index === 0 ? come : [],
        before,
        after: isOneForOne ? come[index] : undefined,
        isUnclear,
      }),
    );
    slots.push({ added: gone.length === 0 ? come : [], before: base[i], after: edited[j] });
    next = j + 1;
  }
  return slots;
}

const isWithin = (part: unknown[], whole: unknown[]) => commonItems(part, whole).length === part.length;

/** What two sides put in at one place. */
export const bothAdditions = (one: unknown[], other: unknown[]): unknown[] =>
  isWithin(other, one) ? one : isWithin(one, other) ? other : [...one, ...other];

const isChanged = ({ before, after }: Slot) => !isSameJson(before, after);

const newItemsIn = (slot: Slot) =>
  isChanged(slot) && slot.after !== undefined ? [...slot.added, slot.after] : slot.added;

/** Whether taking both sides' changes could double an item, or bring back one that was removed. */
export const areTangled = (mine: Slot[], theirs: Slot[]): boolean =>
  disturbs(mine, theirs) || disturbs(theirs, mine);

function disturbs(slots: Slot[], others: Slot[]): boolean {
  const brought = slots.flatMap(newItemsIn);
  return slots.some((slot, index) => {
    const other = others[index] ?? slot;
    const isUnclearOrMoved = slot.isUnclear === true || has(brought, slot.before);
    if (isChanged(slot) && isChanged(other) && isUnclearOrMoved) return true;
    const isShared = isWithin(slot.added, other.added) || isWithin(other.added, slot.added);
    const isDoubled = (item: unknown) => has(brought, item) && !(isShared && has(slot.added, item));
    const isReplaced = isChanged(other) && !isSameJson(slot.after, other.after);
    return other.added.some(isDoubled) || (isReplaced && has(brought, other.after));
  });
}
