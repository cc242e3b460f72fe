import { toYaml } from '../../kube/yaml.ts';
import type { KubeconfigChoice } from '../../kubeconfig/load.ts';
import { takeSnapshot } from '../../observer/takeSnapshot.ts';
import { INCLUSIONS } from '../../saved/redact.ts';
import { connectToOlm } from '../cluster.ts';
import { writePrivate } from '../files.ts';
import { expectNamespace } from '../names.ts';
import { printJson, report } from '../terminal.ts';

interface Options extends KubeconfigChoice {
  namespace?: string;
  output?: string;
  include?: string[];
  force?: boolean;
}

export async function snapshot({
  namespace,
  output = '-',
  include = [],
  force,
  ...cluster
}: Options): Promise<void> {
  const included = INCLUSIONS.filter((name) => include.includes(name));
  const unknown = include.find((name) => !included.some((known) => known === name));
  if (unknown) throw new Error(`--include takes ${INCLUSIONS.join(', ')}; not "${unknown}".`);
  if (namespace !== undefined) expectNamespace(namespace);
  const { client } = await connectToOlm(cluster);
  const list = await takeSnapshot(client, namespace, included);
  if (output === '-') return printJson(list);
  writePrivate(output, /\.ya?ml$/i.test(output) ? toYaml(list) : `${JSON.stringify(list, null, 2)}\n`, force);
  report(
    `Wrote ${output}. ${included.length > 0 ? `It includes ${included.join(', ')}, which may hold secrets.` : 'It holds no Secret, env value, instance spec or log line.'}`,
  );
}
