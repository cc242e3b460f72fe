import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Manifest } from '../../kube/objects.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import type { KubeconfigChoice } from '../../kubeconfig/load.ts';
import { asKustomization, exportOperator } from '../../observer/exportOperator.ts';
import { connectToOlm } from '../cluster.ts';
import { writePrivate } from '../files.ts';
import { expectNames } from '../names.ts';
import { printDocument, report } from '../terminal.ts';

export async function exportCommand(
  options: KubeconfigChoice & { namespace: string; kustomize?: string; force?: boolean },
  packageName: string,
) {
  expectNames(options.namespace, packageName);
  const { client } = await connectToOlm(options);
  writeExport(await exportOperator(client, options.namespace, packageName), options.kustomize, options.force);
}

/** As YAML on standard output, or as a Kustomize folder. */
export function writeExport(objects: Manifest[], folder: string | undefined, force = false): void {
  if (!folder) return printDocument(toYamlStream(objects));
  mkdirSync(folder, { recursive: true });
  if (!force && readdirSync(folder).length > 0)
    throw new Error(
      `${folder} is not empty. Name a new folder, or pass --force to replace files of the same names.`,
    );
  for (const [name, content] of Object.entries(asKustomization(objects)))
    writePrivate(join(folder, name), content, force);
  report(`Wrote ${folder}; apply it with "kubectl apply -k".`);
}
