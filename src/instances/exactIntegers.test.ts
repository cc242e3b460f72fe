import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { KubeClient } from '../kube/client.ts';
import { mergePatchBetween, mergeThreeWay } from '../kube/merge/merge.ts';
import { fromYaml, toYaml } from '../kube/yaml.ts';
import { looseJson } from '../olm/bundle/annotations.ts';
import { prunedFields } from '../review/schema.ts';
import { validatorFor } from '../review/validation.ts';
import { parseExact } from '../text/exactJson.ts';
import { namedField, specField, typedValue, widgetOf } from './field.ts';
import { masked, unmasked } from './passwords.ts';
import { textOfValue } from './path.ts';

const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 2n);
const spec = specField(undefined, []);
const jsonWith = (id) => `{"metadata":{},"spec":{"id":${id},"ids":[${id},"${id}"],"password":${id}}}`;

test('a 64-bit integer survives the client, YAML, masking and a form field', async () => {
  await fc.assert(
    fc.property(int64, async (id) => {
      const object = await new KubeClient(async () => new Response(jsonWith(id))).json('/');
      const secrets = masked(object, [spec]);
      const yaml = toYaml(secrets.object);
      expect(yaml).toContain(`id: ${id}\n`);
      expect(JSON.stringify(unmasked(fromYaml(yaml), secrets))).toBe(jsonWith(id));
      expect(JSON.stringify(looseJson(jsonWith(id)))).toBe(jsonWith(id));

      const field = namedField(spec, 'id');
      expect(widgetOf(field, object.spec.id)).toBe('number');
      expect(JSON.stringify(typedValue(field, 'number', textOfValue(object.spec.id)))).toBe(String(id));
    }),
  );
});

test('neighbouring integers differ in a merge and a patch', async () => {
  await fc.assert(
    fc.property(int64, (id) => {
      const [one, same, next] = [id, id, id + 1n].map((value) => parseExact(`{"id":${value}}`));
      expect(mergePatchBetween(one, same)).toEqual({});
      expect(JSON.stringify(mergePatchBetween(one, next))).toBe(`{"id":${id + 1n}}`);
      expect(mergeThreeWay({}, one, next).clashes).toMatchObject([{ path: 'id' }]);
    }),
  );
});

test("an upgrade's review takes one for an integer", () => {
  const schema = parseExact('{"properties":{"id":{"type":"integer","maximum":2000000000000000000}}}');
  const object = parseExact('{"id":1234567890123456789}');
  expect(validatorFor(schema)(object)).toBeUndefined();
  expect(prunedFields(object, schema)).toEqual([]);
});

test.each(['9223372036854775809', '.inf', '.nan', '!secret', '!!binary aGk='])(
  '%s would be saved as something else, and is refused',
  (value) => expect(() => fromYaml(`metadata: {}\nid: ${value}`)).toThrow(/cannot store|Unresolved tag/),
);
