import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { proxyFromEnvironment } from './proxy.ts';

const PROXY = 'http://proxy.example:3128';
const isDirect = (host, NO_PROXY) =>
  !proxyFromEnvironment(`https://${host}`, { HTTPS_PROXY: PROXY, NO_PROXY });

test.each([
  ['example.com', ['example.com', 'api.c.example.com:6443'], ['badexample.com', 'example.com.org']],
  ['.example.com', ['api.example.com'], ['example.com']],
  ['*.example.com', ['api.example.com'], ['example.com']],
  ['*example.com', [], ['badexample.com', 'api.example.com']],
  ['example.com:6443', ['api.example.com:6443'], ['api.example.com']],
  ['example.com:443', ['example.com'], ['example.com:6443']],
  [' a.test , EXAMPLE.com,,', ['a.test', 'Api.Example.Com'], ['b.test']],
  ['a.test b.test', [], ['a.test', 'b.test']],
  ['bücher.example', ['api.bücher.example'], ['bucher.example']],
  ['10.0.0.0/8', ['10.96.0.1:6443', '[::ffff:10.0.0.1]'], ['11.0.0.1', 'ten.example']],
  ['10.1.2.3/16', ['10.1.200.1'], ['10.2.0.1']],
  ['10.0.0.0/33,nonsense/8,:443', [], ['10.0.0.1']],
  ['192.0.2.1', ['192.0.2.1:6443'], ['192.0.2.10']],
  ['192.0.2.1:6443', ['192.0.2.1:6443'], ['192.0.2.1']],
  ['fd00::/8', ['[fd12::1]:6443'], ['[fe00::1]']],
  ['::/0', ['[fd12::1]'], ['10.0.0.1']],
  ['2001:db8:0::1', ['[2001:db8::1]'], ['[2001:db8::2]']],
  ['[2001:db8::1]:6443', ['[2001:db8::1]:6443'], ['[2001:db8::1]']],
  ['a.test,*', ['example.com', '10.0.0.1'], []],
  ['', ['localhost:6443', '127.0.0.2', '[::1]'], ['api.localhost']],
])('NO_PROXY=%s', (rules, direct, proxied) => {
  expect([...direct, ...proxied].filter((host) => isDirect(host, rules))).toEqual(direct);
});

test.each([
  ['https://a.test', { HTTPS_PROXY: 'http://upper', https_proxy: 'http://lower' }, 'http://upper'],
  ['https://a.test', { HTTPS_PROXY: '', https_proxy: 'proxy:3128' }, 'http://proxy:3128'],
  ['https://a.test', { HTTP_PROXY: PROXY, ALL_PROXY: PROXY, npm_config_proxy: PROXY }, undefined],
  ['http://a.test', { HTTP_PROXY: 'socks5://proxy', HTTPS_PROXY: PROXY }, 'socks5://proxy'],
  ['https://a.test', { HTTPS_PROXY: PROXY, no_proxy: 'test' }, undefined],
])('%s with %o goes through %s', (server, env, proxy) =>
  expect(proxyFromEnvironment(server, env)).toBe(proxy),
);

test('a rule that cannot be read spoils no other', async () => {
  const piece = fc.constantFrom(
    '[',
    ']',
    ':',
    '/',
    '.',
    '*',
    '%',
    '::',
    '10.0.0.0',
    'fe80::1',
    '999',
    'é',
    ' ',
  );
  await fc.assert(
    fc.property(fc.string({ unit: piece }), fc.ipV4(), (noise, host) =>
      isDirect(host, `${noise},${host}/32`),
    ),
  );
});
