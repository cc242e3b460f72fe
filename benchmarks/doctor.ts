import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toYaml } from '../src/kube/yaml.ts';
import { examineFile } from '../src/observer/examine.ts';
import { savedCluster } from '../src/saved/read.ts';
import { runHub } from '../tests/support/hub.ts';
import { hasShared, sharedPath } from '../tests/support/shared.ts';
import { median, print, repeat, timed } from './figures.ts';
import { generatedCluster } from './generatedCluster.ts';

export async function benchDoctor(seed: number): Promise<void> {
  console.log('\nThe doctor, on files');
  for (const [operators, namespaces, target] of [
    [1000, 1000, 1000],
    [10_000, 10_000, 10_000],
    [1000, 1, 1000],
    [10_000, 1, 10_000],
  ] as const) {
    const objects = generatedCluster({ operators, namespaces }, seed);
    const times = await repeat(3, () => timed(() => examineFile(savedCluster('generated', { objects }))));
    print(`${operators} operators in ${namespaces} namespaces, once parsed`, median(times), 'ms', target);
  }
  const command = async (file: string) =>
    median(await repeat(5, () => timed(() => runHub(['doctor', '--from', file]))));
  if (hasShared)
    print(
      'doctor --from, the largest recorded state',
      await command(sharedPath('states/three-operators-shared-plans.json')),
      'ms',
      500,
    );
  const folder = mkdtempSync(join(tmpdir(), 'hub-bench-'));
  const list = {
    apiVersion: 'v1',
    items: generatedCluster({ operators: 1000, namespaces: 500 }, seed),
    kind: 'List',
  };
  for (const [name, text] of [
    ['JSON', JSON.stringify(list, null, 4)],
    ['YAML', toYaml(list)],
  ] as const) {
    writeFileSync(join(folder, name), text);
    print(
      `doctor --from, 1000 operators, ${(text.length / 1e6).toFixed(0)} MB of ${name}`,
      await command(join(folder, name)),
      'ms',
    );
  }
  rmSync(folder, { recursive: true });
}
