import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { object } from '../../tests/support/fixtures.ts';
import { hasShared, sharedPath } from '../../tests/support/shared.ts';
import { Crds, Deployments } from '../kube/kinds.ts';
import { examineFile } from '../observer/examine.ts';
import { brief } from '../olm/brief.ts';
import { mirrorList } from '../olm/bundle/images.ts';
import { upgradeTarget } from '../olm/openshift/compatibility.ts';
import { ClusterCatalogs, ClusterExtensions, EXTENSION_LABEL } from '../olm/v1/types.ts';
import { contentsOf, savedCluster } from '../saved/read.ts';
import { Redactor } from '../saved/redact.ts';
import { imageReport } from './imageReport.ts';

const examine = (objects, to?) =>
  examineFile(savedCluster('test', { objects }), undefined, to && upgradeTarget(to));

const blockers = async (objects, to?) =>
  (await examine(objects, to)).findings
    .filter(({ code }) => code === 'blocks-cluster-upgrade')
    .map(({ severity, subject, message }) => `${severity} ${subject.kind} ${subject.name}: ${message}`);

describe('an extension that is scaled to zero', () => {
  const template = {
    metadata: { annotations: { 'olm.properties': '[{"type":"olm.maxOpenShiftVersion","value":"4.20"}]' } },
    spec: { containers: [{ name: 'manager', image: 'example.com/paused:v1' }] },
  };
  const objects = [
    object(ClusterCatalogs, undefined, 'shelf', {
      spec: { source: { image: { ref: 'example.com/shelf:v2' } } },
    }),
    object(ClusterExtensions, undefined, 'paused', {
      spec: { namespace: 'team', source: { catalog: { packageName: 'paused' } } },
      status: { install: { bundle: { name: 'paused.v1.0.0', version: '1.0.0' } } },
    }),
    object(Deployments, 'team', 'paused', {
      metadata: { labels: { [EXTENSION_LABEL]: 'paused' } },
      spec: { replicas: 0, template },
    }),
    object(Crds, undefined, 'pauses.example.com', { metadata: { labels: { [EXTENSION_LABEL]: 'paused' } } }),
  ].map(brief);

  test('still provides its APIs', async () =>
    expect((await examine(objects)).installations).toMatchObject([
      { olm: 'v1', namespace: 'team', apis: [{ name: 'pauses.example.com' }], running: false },
    ]));

  test("has its image and its catalog's on the list for a mirror", async () => {
    const images = imageReport(await examine(objects)).flatMap((owner) => owner.images);
    expect(mirrorList(images)).toEqual(['example.com/paused:v1', 'example.com/shelf:v2']);
  });

  test('is said to get no upgrade once no catalog is left for it', async () => {
    const codes = async (all) =>
      (await examine(all)).findings.map(({ severity, code }) => `${severity} ${code}`);
    const [catalog, ...others] = objects;
    const off = { ...catalog, spec: { ...catalog.spec, availabilityMode: 'Unavailable' } };
    expect(await codes([off, ...others])).toContain('warning catalog-missing');
    expect(await codes(objects)).not.toContain('warning catalog-missing');
    // A file without any catalog does not show that there is none.
    expect(await codes(others)).not.toContain('warning catalog-missing');
  });

  test('shares one finding with the others that find no bundle in a switched-off catalog', async () => {
    const [catalog, extension] = objects;
    const off = { ...catalog, spec: { ...catalog.spec, availabilityMode: 'Unavailable' } };
    const message =
      'error upgrading from currently installed version "1.0.0": no bundles found for package "paused"';
    const conditions = [{ type: 'Progressing', status: 'True', reason: 'Retrying', message }];
    const failing = ['one', 'two'].map((name) => ({
      ...extension,
      metadata: { name },
      status: { ...extension.status, conditions },
    }));
    expect((await examine([off, ...failing])).findings).toMatchObject([
      { code: 'catalog-missing', subject: { name: 'shelf' }, affects: [{ name: 'one' }, { name: 'two' }] },
    ]);
    const other = { ...catalog, metadata: { name: 'other' } };
    expect((await examine([off, other, failing[0]])).findings).toMatchObject([
      { code: 'no-upgrade-path', message: expect.stringContaining('shelf is switched off') },
    ]);
  });

  test('tells the same from a snapshot', async () => {
    const redactor = new Redactor(objects, []);
    const [whole, redacted] = await Promise.all(
      [objects, objects.map((found) => redactor.object(found))].map((all) => examine(all, '4.21')),
    );
    expect([imageReport(redacted), redacted.findings]).toEqual([imageReport(whole), whole.findings]);
  });

  test('blocks an upgrade beyond the limit that its bundle states', async () => {
    expect(await blockers(objects, '4.20')).toEqual([]);
    expect(await blockers(objects, '4.21')).toEqual([
      expect.stringMatching(/^error ClusterExtension paused: paused.v1.0.0 .* only up to 4.20, not 4.21/),
    ]);
  });
});

describe.skipIf(!hasShared)('an upgrade that OLM v1 reports as blocked', () => {
  const load = () =>
    contentsOf('test', readFileSync(sharedPath('faults/openshift/v1-blocks-upgrade.json'), 'utf8')).objects;

  test.each([
    [undefined, 'warning'],
    ['4.21', 'warning'],
    ['4.22', 'error'],
    ['1.36', 'error'],
  ])('to %s is a finding of severity %s', async (to, severity) =>
    expect(await blockers(load(), to)).toEqual([
      expect.stringMatching(`^${severity} ClusterExtension ext: .*ext.v1.0.0`),
    ]),
  );

  test('is blocked also when the extension that it names is not in sight', async () => {
    const objects = load().filter(({ kind }) => kind !== ClusterExtensions.kind);
    expect(await blockers(objects, '4.22')).toEqual([expect.stringMatching(/^error ClusterOperator olm: /)]);
  });
});
