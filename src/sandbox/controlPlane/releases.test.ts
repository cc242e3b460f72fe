import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create } from 'tar';
import { describe, expect, test } from 'vitest';
import { listen, scratch } from '../../../tests/support/scratch.ts';
import { downloadRelease } from './releases.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function download(program, tamper) {
  const archive = await buffer(
    create({ gzip: true, cwd: scratch({ 'etcd-v3/etcd': 'the etcd' }) }, ['etcd-v3']),
  );
  const server = createServer(({ url }, response) => {
    const sums = ['amd64', 'arm64'].map((arch) => `${sha256(archive)}  etcd-v3.6.5-linux-${arch}.tar.gz\n`);
    if (url.endsWith('SHA256SUMS'))
      return response.end(`${sha256('other')}  etcd-darwin.zip\n${sums.join('')}`);
    if (url.endsWith('.sha256')) return response.end(sha256('the kube-apiserver'));
    response.write(url.endsWith('.tar.gz') ? archive : 'the kube-apiserver');
    response.end(tamper);
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  const folder = scratch();
  await downloadRelease(
    program,
    folder,
    { report() {}, signal: new AbortController().signal },
    { kubernetes: origin, etcd: origin },
  );
  return readFileSync(join(folder, program), 'utf8');
}

describe.skipIf(process.platform !== 'linux').each(['etcd', 'kube-apiserver'])('%s', (program) => {
  test('is kept when it matches its checksum', async () =>
    expect(await download(program)).toBe(`the ${program}`));
  test('is refused when it does not', () =>
    expect(download(program, '!')).rejects.toThrow('does not match its checksum'));
});
