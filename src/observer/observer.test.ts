import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { hasShared } from '../../tests/support/shared.ts';
import { examineObjects, EXPECTED, objectsOf } from '../../tests/support/states.ts';
import { watchedCluster } from '../../tests/support/watchedCluster.ts';
import { Events } from '../kube/kinds.ts';
import { newestTime } from '../saved/objects.ts';
import { diagnosisView } from './diagnosis.ts';
import { readHealth } from './examine.ts';
import { look } from './view.ts';

const AMBERLY = { namespace: 'amberly-system', name: 'amberly' };
const EVERYWHERE = { beyondOperators: false };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function clusterIn(state, options?) {
  const objects = objectsOf(state);
  vi.setSystemTime(newestTime(objects));
  const of = (kind) =>
    objects.find((found) => found.kind === kind && found.metadata.name.startsWith('amberly'));
  return { ...watchedCluster(objects, options), objects, of };
}

const healths = ({ installations }) =>
  Object.fromEntries(installations.map(({ namespace, name, health }) => [`${namespace}/${name}`, health]));

describe.skipIf(!hasShared)('an observer', () => {
  test.each(Object.keys(EXPECTED))('tells a page, a command and a file the same of %s', async (state) => {
    const { follow, client, objects } = clusterIn(state);
    const { current } = await follow(diagnosisView(EVERYWHERE));
    // Unzipping a bundle takes real time.
    await vi.waitUntil(() => !current().checking, 20_000);
    const live = current();
    const states = (examined) =>
      Object.entries(healths(examined)).map(([key, health]) => [key, health.state]);
    expect(states(live)).toEqual(states(await examineObjects(objects)));
    for (const { namespace, name, health } of live.installations)
      expect(await readHealth(client, { namespace, name })).toEqual(health);
  });

  test('follows a change, and shows no half-read picture on the way', async () => {
    const { follow, change, of } = clusterIn('healthy');
    const { shown } = await follow(diagnosisView(EVERYWHERE));
    await change(of('Deployment'), ({ spec }) => (spec.replicas = 0));
    const states = shown.map((examined) => healths(examined)['amberly-system/amberly'].state);
    expect([...new Set(states)]).toEqual(['ready', 'warning']);
  });

  test('does not run a view again for a change that it did not read', async () => {
    const { follow, change, of } = clusterIn('healthy');
    await follow(diagnosisView(EVERYWHERE));
    const view = vi.fn((reader) => look(reader, [{ kind: Events }]));
    await follow(view);
    view.mockClear();
    await change(of('Deployment'), ({ spec }) => (spec.replicas = 0));
    await vi.advanceTimersByTimeAsync(60_000);
    expect(view).not.toHaveBeenCalled();
  });

  test('notices by the clock that a pod has taken too long', async () => {
    const { follow, change, of } = clusterIn('healthy');
    const { current } = await follow(diagnosisView(EVERYWHERE));
    await change(of('Pod'), ({ status }) => (status.conditions = []));
    expect(healths(current())['amberly-system/amberly'].state).toBe('progressing');
    await vi.advanceTimersByTimeAsync(660_000);
    expect(healths(current())['amberly-system/amberly'].state).toBe('failed');
  });

  test('shares watches and answers between views, and keeps answers while discovery is read again', async () => {
    const { follow, change, of, requests, watches } = clusterIn('healthy');
    await follow(diagnosisView(EVERYWHERE));
    const [asked, watched] = [requests.length, watches.size];
    await follow(diagnosisView(EVERYWHERE));
    expect([requests.length, watches.size]).toEqual([asked, watched]);
    await change(of('CustomResourceDefinition'), ({ metadata }) => (metadata.resourceVersion += '1'));
    await vi.advanceTimersByTimeAsync(5000);
    expect(requests.slice(asked)).toEqual(['/apis']);
  });

  test('reads discovery often only for a user who cannot watch CRDs', async () => {
    const readsInAMinute = async (options) => {
      const { follow, requests } = clusterIn('healthy', options);
      await follow(diagnosisView(EVERYWHERE));
      await vi.advanceTimersByTimeAsync(60_000);
      return requests.filter((path) => path === '/apis').length;
    };
    expect(await readsInAMinute({})).toBe(1);
    expect(await readsInAMinute({ onlyIn: ['amberly-system'] })).toBe(4);
  });

  test('asks nothing again while nobody looks, and lets go of all once nobody subscribes', async () => {
    const { follow, requests, watches } = clusterIn('healthy', { isIdle: () => true });
    const { stop } = await follow(diagnosisView(EVERYWHERE));
    const asked = requests.length;
    await vi.advanceTimersByTimeAsync(600_000);
    expect(requests).toHaveLength(asked);
    stop();
    await vi.advanceTimersByTimeAsync(30_000);
    expect([watches.size, vi.getTimerCount()]).toEqual([0, 0]);
  });

  test("throws a view's error to its reader alone", async () => {
    const { follow } = clusterIn('healthy');
    const broken = await follow(() => JSON.parse('{'), { records: false });
    expect((await follow(diagnosisView(EVERYWHERE))).current().installations).toHaveLength(2);
    expect(broken.current).toThrow(SyntaxError);
  });
});

describe.skipIf(!hasShared)("one installation's health", () => {
  test('names the cause, not the symptom', async () => {
    const { client } = clusterIn('wrong-package-name');
    const [subscription] = objectsOf('wrong-package-name').filter(
      ({ spec }) => spec?.name === 'hazelnut-operator',
    );
    const health = await readHealth(client, subscription.metadata);
    expect(health).toMatchObject({ state: 'failed', running: false, definite: true });
    expect(health.message).not.toContain('constraints not satisfiable');
  });

  test('is undefined for what is not installed, and an error for what may not be read', async () => {
    const { client } = clusterIn('healthy');
    expect(await readHealth(client, { ...AMBERLY, name: 'other' })).toBeUndefined();
    expect(await readHealth(client, { olm: 'v1', name: 'amberly' })).toBeUndefined();
    const restricted = clusterIn('healthy', { onlyIn: ['team-a'] });
    await expect(readHealth(restricted.client, AMBERLY)).rejects.toMatchObject({ code: 403 });
  });

  test.each([
    ['is slow to be established', [], { state: 'progressing', definite: false }],
    [
      'has a name that is taken',
      [{ type: 'NamesAccepted', status: 'False', message: '"Amberly" is already in use' }],
      { state: 'failed', definite: true, message: expect.stringContaining('already in use') },
    ],
  ])('with a CRD that %s', async (_what, conditions, expected) => {
    const { client, of } = clusterIn('healthy');
    const crd = of('CustomResourceDefinition');
    crd.status.conditions = conditions;
    const unmet = {
      kind: crd.kind,
      name: crd.metadata.name,
      status: 'PresentNotAvailable',
      message: 'CRD is present but the Established condition is False (not available)',
    };
    of('ClusterServiceVersion').status = {
      phase: 'Pending',
      reason: 'RequirementsNotMet',
      requirementStatus: [unmet],
    };
    vi.setSystemTime(Date.now() + 60_000);
    expect(await readHealth(client, AMBERLY)).toMatchObject({ ...expected, running: false });
  });
});
