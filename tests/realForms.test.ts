import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { rootFieldsOf } from '../src/instances/describeApi.ts';
import { itemField, namedField, typedValue, widgetOf } from '../src/instances/field.ts';
import { masked, unmasked } from '../src/instances/passwords.ts';
import { textOfValue, valueAt, withValue } from '../src/instances/path.ts';
import { headerOf, namespacedKind } from '../src/kube/kinds.ts';
import { fromYaml, toYaml } from '../src/kube/yaml.ts';
import { encodedObjects } from '../src/olm/bundle/bundleCsv.ts';
import { apisOf } from '../src/olm/classic/csv.ts';
import { withProperCase } from '../src/olm/bundle/describeCsv.ts';
import { examplesOf } from '../src/olm/bundle/wishes.ts';
import { dropNulls } from '../src/text/json.ts';
import { hasShared, realCatalogFolder } from './support/shared.ts';
import { isSwept, sweepsAll } from './support/sweep.ts';

// PatternFly's modules require their styles.
createRequire(import.meta.url).extensions['.css'] = () => undefined;

/** Each CRD at the head of each default channel, with what its CSV says of it. */
function* realApis() {
  const root = realCatalogFolder();
  for (const name of readdirSync(root).filter(isSwept)) {
    const lines = readFileSync(join(root, name, 'catalog.json'), 'utf8')
      .split('\n')
      .filter(Boolean);
    const documents = lines.map((line) => JSON.parse(line));
    const { defaultChannel } = documents.find(({ schema }) => schema === 'olm.package');
    const { entries } = documents.find(
      (found) => found.schema === 'olm.channel' && found.name === defaultChannel,
    );
    const head = entries.find(
      (entry) => !entries.some(({ replaces, skips = [] }) => [replaces, ...skips].includes(entry.name)),
    );
    const bundle = documents.find((found) => found.schema === 'olm.bundle' && found.name === head.name);
    const manifests = dropNulls(
      encodedObjects(bundle).map((data) => JSON.parse(Buffer.from(data, 'base64').toString())),
    );
    const csv = withProperCase(manifests.find(({ kind }) => kind === 'ClusterServiceVersion'));
    for (const { spec, metadata } of manifests.filter(({ kind }) => kind === 'CustomResourceDefinition')) {
      const { kind } = spec.names;
      yield {
        id: `${name} ${metadata.name}`,
        kind: namespacedKind(`${spec.group}/v1`, kind),
        schema: (spec.versions?.find(({ storage }) => storage)?.schema ?? spec.validation)?.openAPIV3Schema,
        description: apisOf(csv.spec, 'owned').find((api) => api.name === metadata.name),
        examples: examplesOf(csv.metadata).filter((example) => example.kind === kind),
      };
    }
  }
}

/** Every value that the form would show, set again through the form's own conversion. */
function retyped(object, field) {
  const value = valueAt(object, field.path);
  const widget = widgetOf(field, value);
  if (value === undefined || value === null || widget === 'switch' || widget === 'choice') return object;
  if (widget === 'list')
    return value.reduce((copy, _item, index) => retyped(copy, itemField(field, index)), object);
  if (widget === 'object')
    return Object.keys(value).reduce((copy, name) => retyped(copy, namedField(field, name)), object);
  expect(textOfValue(typedValue(field, widget, textOfValue(value)))).toBe(textOfValue(value));
  return withValue(object, field.path, value);
}

describe.skipIf(!hasShared)('the real catalog', () => {
  test('has a form for every CRD, and each example comes back from YAML unchanged', async () => {
    const { InstanceForm } = await import('../src/ui/instances/form/InstanceForm.tsx');
    const counts = { crds: 0, examples: 0 };
    for (const api of realApis()) {
      const roots = rootFieldsOf(api);
      counts.crds++;
      counts.examples += api.examples.length;
      for (const object of api.examples.length > 0 ? api.examples : [headerOf(api.kind, 'blank')]) {
        const html = renderToStaticMarkup(
          createElement(InstanceForm, {
            spec: roots[0],
            kind: api.kind,
            object,
            isNew: false,
            errors: [],
            onChange: () => undefined,
          }),
        );
        expect(html, api.id).toContain('Labels');
        const secrets = masked(retyped(object, roots[0]), roots);
        expect(unmasked(fromYaml(toYaml(secrets.object)), secrets), api.id).toEqual(object);
      }
    }
    if (sweepsAll) expect(counts.crds).toBe(2074);
    expect(counts.examples).toBeGreaterThan(sweepsAll ? 1500 : 50);
  }, 300_000);
});
