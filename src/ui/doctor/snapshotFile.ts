import type { KubeClient } from '../../kube/client.ts';
import { observeFile } from '../../observer/examine.ts';
import type { Observer } from '../../observer/observer.ts';
import { takeSnapshot } from '../../observer/takeSnapshot.ts';
import { contentsOf, expectWithinLimit, savedCluster } from '../../saved/read.ts';
import { download } from '../actions/download.ts';

/** Unlike `File.text`, this follows a byte order mark. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error(file.name));
    reader.readAsText(file);
  });
}

/** The file stays in the browser. */
export async function openSnapshot(file: File): Promise<{ observer: Observer; namespace?: string }> {
  expectWithinLimit(file.name, file.size);
  const saved = savedCluster(file.name, contentsOf(file.name, await textOf(file)));
  return { observer: observeFile(saved), namespace: saved.namespace };
}

export async function saveSnapshot(client: KubeClient, namespace: string | undefined): Promise<void> {
  download('operator-hub-snapshot.json', JSON.stringify(await takeSnapshot(client, namespace, []), null, 2));
}
