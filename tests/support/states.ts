import { readFileSync } from 'node:fs';
import { logKey } from '../../src/kube/lookup.ts';
import { Snapshot } from '../../src/kube/snapshot.ts';
import { examineFile } from '../../src/observer/examine.ts';
import { contentsOf, savedCluster } from '../../src/saved/read.ts';
import { hasShared, sharedPath } from './shared.ts';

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

/** As `doctor --from` does it. `logs` are by `logKey`. */
export const examineObjects = (objects, { logs, namespace } = {}) =>
  examineFile(
    savedCluster(
      'test',
      contentsOf('test', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects })),
      logs && (async (request) => logs[logKey(request)]),
    ),
    namespace,
  );
