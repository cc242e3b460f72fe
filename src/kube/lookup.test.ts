import { expect, test } from 'vitest';
import { KubeClient } from './client.ts';
import { liveLookup } from './lookup.ts';

test('a log of long lines still ends with its last line', async () => {
  const lines = [...Array(300).fill('x'.repeat(4000)), 'panic: the cause'];
  const kubelet = async (path) => {
    const { tailLines, limitBytes } = Object.fromEntries(new URL(path, 'http://cluster').searchParams);
    return new Response(lines.slice(-tailLines).join('\n').slice(0, limitBytes));
  };
  const request = { namespace: 'a', pod: 'b', container: 'c', previous: true };
  expect(await liveLookup(new KubeClient(kubelet)).log(request)).toMatch(/x\npanic: the cause$/);
});
