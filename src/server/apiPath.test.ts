import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { refusalOf } from './apiPath.ts';

test.each([
  '/version',
  '/apis',
  '/api/v1/namespaces/proxy',
  '/api/v1/namespaces/proxy/pods/exec',
  '/api/v1/namespaces/a/pods/attach/log?container=proxy',
  '/apis/config.openshift.io/v1/proxies/cluster',
  '/apis/packages.operators.coreos.com/v1/namespaces/olm/packagemanifests/proxy/icon',
])('passes %s', (path) => expect(refusalOf(path)).toBeUndefined());

test.each([
  '/api/v1/namespaces/a/services/b:80/proxy/admin',
  '/api/v1/nodes/a/proxy',
  '/api/v1/proxy/nodes/a',
  '/api/v1/namespaces/a/pods/b/log/../exec',
  '/api/v1/namespaces/a/pods/b//exec',
  '/api/v1/namespaces/a/pods/%zz',
  '/logs/audit.log',
  '/debug/pprof',
])('refuses %s', (path) => expect(refusalOf(path)).toBeDefined());

test('refuses a streaming subresource however much of its path is percent-encoded', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom('exec', 'attach', 'portforward', 'proxy'),
      fc.iterator(fc.boolean()),
      (name, coins) => {
        const encode = (char) => (coins.next().value ? `%${char.charCodeAt(0).toString(16)}` : char);
        expect(refusalOf(`/${[...`api/v1/namespaces/a/pods/b/${name}`].map(encode).join('')}`)).toContain(
          name,
        );
      },
    ),
  );
});
