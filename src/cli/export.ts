import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asKustomization, exportOperator } from '../actions/exportOperator.ts';
import { toYamlStream } from '../actions/yaml.ts';
import type { Manifest } from '../kube/objects.ts';
import type { KubeconfigChoice } from '../kubeconfig/load.ts';
import { connectToOlm } from './cluster.ts';
import { expectNames } from './names.ts';
import { printDocument, report } from './terminal.ts';

export async function exportCommand(
  options: KubeconfigChoice & { namespace: string; kustomize?: string },
  packageName: string,
) {
  expectNames(options.namespace, packageName);
  const { client } = await connectToOlm(options);
  writeExport(await exportOperator(client, options.namespace, packageName), options.kustomize);
}

/** As YAML on standard output, or as a Kustomize folder. */
export function writeExport(objects: Manifest[], folder: string | undefined): void {
  if (!folder) return printDocument(toYamlStream(objects));
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length > 0) throw new Error(`${folder} is not empty; name a new folder.`);
  for (const [name, content] of Object.entries(asKustomization(objects)))
    writeFileSync(join(folder, name), content);
  report(`Wrote ${folder}; apply it with "kubectl apply -k".`);
}
