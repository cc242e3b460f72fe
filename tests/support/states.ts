import { readFileSync } from 'node:fs';
import { Snapshot } from '../../src/kube/snapshot';
import { hasShared, sharedPath } from './shared';

const readJson = (name) => JSON.parse(readFileSync(sharedPath('states', `${name}.json`), 'utf8'));

export const EXPECTED = hasShared ? readJson('expected') : {};

export const objectsOf = (state) => readJson(state).items;

/** Every kind that has an object counts as read everywhere, and so does each of `alsoRead`. */
export function snapshotOf(objects, { alsoRead = [], ...facts } = {}) {
  const readings = [
    ...objects.map((object) => ({ kind: object, objects: [object] })),
    ...alsoRead.map((kind) => ({ kind, objects: [] })),
  ];
  const times = JSON.stringify(objects).match(/\d{4}-\d\d-\d\dT[\d:]{8}Z/g) ?? [];
  return new Snapshot(readings, { now: Math.max(0, ...times.map(Date.parse)), ...facts });
}
