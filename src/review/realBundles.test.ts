import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { hasShared, realCatalogFolder } from '../../tests/support/shared.ts';
import { isSwept } from '../../tests/support/sweep.ts';
import { filesIn, loadCatalog } from '../sandbox/catalog/load.ts';
import { supportedModes } from '../olm/bundle/installModes.ts';
import { decodeBundle } from './bundle.ts';
import { objectId } from './evidence.ts';
import { reviewPlan } from './review.ts';
import { validatorFor } from './validation.ts';

test.skipIf(!hasShared)(
  'every real bundle can be reviewed, and passes where its own objects exist already',
  { timeout: 240_000 },
  async () => {
    const all = await filesIn(realCatalogFolder());
    const { catalog } = await loadCatalog(all.filter(({ path }) => isSwept(basename(dirname(path)))));
    expect(catalog.size).toBeGreaterThan(20);
    const trouble = [];
    for (const { name, channels } of catalog.values()) {
      const files = (await channels[0].entries[0].bundle.manifests()).map((manifest) =>
        JSON.stringify(manifest),
      );
      const manifests = await decodeBundle({ metadata: {}, data: { ...files } });
      const csv = manifests.find(({ kind }) => kind === 'ClusterServiceVersion');
      // The API server holds a Secret's stringData as data.
      const live = manifests
        .filter(({ stringData }) => !stringData)
        .map((manifest) => [objectId(manifest), structuredClone(manifest)]);
      const operators = [{ csvName: name, csv, manifests }];
      const nothing = {
        plan: { metadata: { namespace: csv.metadata.annotations?.['olm.operatorNamespace'] ?? 'ns' } },
        subscriptions: [],
        instances: new Map(),
        misfits: new Map(),
        sharers: new Map(),
        rbac: { objects: [], unread: [] },
        targets: supportedModes(csv.spec).includes('AllNamespaces') ? [''] : undefined,
        absentApis: [],
        unread: [],
      };
      try {
        trouble.push(
          ...reviewPlan({ ...nothing, operators, existing: new Map(live) }).concerns.map(
            ({ message }) => `${name}: ${message}`,
          ),
        );
        for (const version of manifests.flatMap(({ spec }) => spec?.versions ?? []).slice(0, 2))
          validatorFor(version.schema?.openAPIV3Schema ?? {})({ spec: {} });
      } catch (error) {
        trouble.push(`${name}: ${error.stack.slice(0, 200)}`);
      }
    }
    expect(trouble).toEqual([]);
  },
);
