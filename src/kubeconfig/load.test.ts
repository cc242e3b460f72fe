import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { scratch } from '../../tests/support/scratch.ts';
import { loadContext } from './load.ts';

const config = (server, current, user = {}) => ({
  'current-context': current,
  clusters: [{ name: 'main', cluster: { server, 'certificate-authority': 'ca.crt' } }],
  users: [{ name: 'me', user }],
  contexts: ['one', 'two'].map((name) => ({
    name,
    context: { cluster: 'main', user: 'me', namespace: name },
  })),
});

test('merges KUBECONFIG as kubectl does: the first definition wins, and missing files are passed over', () => {
  const folder = scratch({
    'a/config': stringify(config('https://first', '', { exec: { command: './login' } })),
    'b/config': stringify(config('https://second', 'two')),
    'c/config': stringify(config('https://third', 'one')),
    empty: '',
  });
  const KUBECONFIG = ['missing', 'empty', 'a/config', 'b/config', 'c/config']
    .map((path) => join(folder, path))
    .join(':');
  expect(loadContext({}, { KUBECONFIG })).toEqual({
    name: 'two',
    namespace: 'two',
    cluster: { server: 'https://first', 'certificate-authority': join(folder, 'a/ca.crt') },
    user: { exec: { command: join(folder, 'a/login') } },
  });
  expect(loadContext({ kubeconfig: join(folder, 'b/config'), context: 'one' }, { KUBECONFIG })).toMatchObject(
    {
      name: 'one',
      cluster: { server: 'https://second' },
    },
  );
});

const yaml = stringify(config('https://server', 'one', { token: 'secret' }));

test.each([
  ['JSON', JSON.stringify(config('https://server', 'one', { token: 'secret' }), null, '\t')],
  ['a BOM and CRLF', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${yaml}`, 'utf16le')],
  ['document markers', `---\n${yaml}---\n`],
])('reads %s', (_form, content) => {
  expect(loadContext({ kubeconfig: join(scratch({ content }), 'content') })).toMatchObject({
    name: 'one',
    user: { token: 'secret' },
  });
});

test.each([
  ['users:\n- user: {token: "secret\n', {}, /cannot be read \(line \d is not valid YAML\)/],
  ['clusters: 3', {}, /cannot be read \(clusters: /],
  ['', {}, /sets no current context; log in/],
  [yaml, { context: 'three' }, /has no context "three"; pass --context with one of one, two/],
])('explains a bad kubeconfig without quoting it (%#)', (content, choice, message) => {
  const load = () => loadContext({ ...choice, kubeconfig: join(scratch({ content }), 'content') });
  expect(load).toThrow(message);
  expect(load).not.toThrow('secret');
});
