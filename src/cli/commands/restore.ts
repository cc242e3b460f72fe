import { objectsInBackup } from '../../actions/restore/read.ts';
import { messageOf } from '../../kube/transport.ts';
import { runAction, type PlanOptions } from '../runAction.ts';
import { readText } from '../savedCluster.ts';

export async function restore(
  options: PlanOptions & { keepExisting?: boolean },
  file: string,
): Promise<void> {
  await runAction(options, undefined, async () => {
    const text = await readText(file).catch((cause: unknown) => {
      throw new Error(`${file} cannot be opened: ${messageOf(cause)}`, { cause });
    });
    try {
      return { action: 'restore', objects: objectsInBackup(text), keepExisting: options.keepExisting };
    } catch (cause) {
      throw new Error(`${file} is not a backup. ${messageOf(cause)}`, { cause });
    }
  });
}
