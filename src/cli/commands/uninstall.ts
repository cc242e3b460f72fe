import { backupText, describeBackup, takeBackup } from '../../actions/restore/backup.ts';
import type { UninstallChoices } from '../../actions/uninstall/concerns.ts';
import type { Cluster, Proposal } from '../../engine/proposal.ts';
import { sentences } from '../../text/translate.ts';
import { ask, described, reportList } from '../dialogue.ts';
import { writeNumbered } from '../files.ts';
import { runAction, within, type ActionOptions } from '../runAction.ts';
import { report } from '../terminal.ts';

interface Options extends ActionOptions, UninstallChoices {
  backup?: string;
  confirm?: string;
}

function present({ goes, stays = [] }: Proposal) {
  const json = { goes: described(goes.map(({ object }) => object)), stays: described(stays) };
  reportList('Goes:', json.goes);
  reportList('Stays:', json.stays);
  return json;
}

export async function uninstall(options: Options, name: string): Promise<void> {
  const { namespace, deleteInstances, deleteCrds } = options;
  let { confirm: typed, backup: file } = options;

  async function beforeRun(cluster: Cluster, signal: AbortSignal): Promise<void> {
    if (deleteCrds) {
      typed ??= await ask(
        `Deleting CRDs deletes every object of their kinds. Type "${name}" to confirm:`,
        signal,
      );
      if (typed !== name)
        throw new Error(`Nothing was changed: deleting CRDs needs "${name}" typed, or passed as --confirm.`);
    }
    if (!options.yes) file ??= await ask('Save a YAML backup to (empty for none):', signal);
    if (signal.aborted) throw new Error('Stopped; nothing was changed.');
    if (!file) return;
    const backup = await within(cluster, options, signal, (bound) => takeBackup(bound, namespace, name));
    const written = writeNumbered(file, backupText(backup));
    report(
      sentences(`Saved a backup to ${written}.`, written !== file && `${file} exists, and is left as it is.`),
    );
    for (const line of describeBackup(backup)) report(`    ${line}`);
    if (backup.missing.length > 0 && !options.accept?.includes('unchecked'))
      throw new Error(
        'The backup is not whole, so nothing more is deleted. To go ahead all the same, pass --accept unchecked.',
      );
  }

  const request = {
    action: 'uninstall',
    namespace,
    name,
    deleteInstances,
    deleteCrds,
    backedUp: file !== undefined,
  } as const;
  await runAction(options, name, () => request, { present, beforeRun });
}
