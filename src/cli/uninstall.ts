import { writeFileSync } from 'node:fs';
import { findExtension, proposeExtensionRemoval } from '../actions/extension/remove.ts';
import type { Proposal } from '../actions/plan.ts';
import { backupOf } from '../actions/uninstall/backup.ts';
import {
  proposeUninstall,
  surveyForUninstall,
  UNINSTALL_STEPS,
  type UninstallChoices,
} from '../actions/uninstall/propose.ts';
import { toYamlStream } from '../actions/yaml.ts';
import type { KubeClient } from '../kube/client.ts';
import type { KubeObject, Manifest } from '../kube/objects.ts';
import { refusal } from '../review/concern.ts';
import { placeOf } from '../review/evidence.ts';
import { ask } from './dialogue.ts';
import { runAction, type ActionOptions } from './runAction.ts';
import { report } from './terminal.ts';

interface Options extends ActionOptions, UninstallChoices {
  backup?: string;
  confirm?: string;
}

const described = (objects: KubeObject[]) => objects.map((object) => `${object.kind} ${placeOf(object)}`);

/** What either OLM's uninstall comes down to. */
interface Removal extends Proposal {
  goes: KubeObject[];
  stays: KubeObject[];
  backup: Manifest[];
}

async function removalOf(client: KubeClient, options: Options, packageName: string): Promise<Removal> {
  const extension = await findExtension(client, options.namespace, packageName);
  if (!extension) {
    const found = await surveyForUninstall(client, options.namespace, packageName);
    return { ...(await proposeUninstall(client, found, options)), backup: backupOf(found.survey) };
  }
  const removal = await proposeExtensionRemoval(client, extension);
  const unchosen = refusal(
    'deletes-crds',
    'OLM v1 cannot uninstall without deleting its CRDs and all their objects. To choose that, pass --delete-crds.',
  );
  return {
    ...removal,
    stays: [],
    concerns: [...removal.concerns, ...(options.deleteCrds ? [] : [unchosen])],
  };
}

export async function uninstall(options: Options, packageName: string): Promise<void> {
  await runAction(options, packageName, async (client) => {
    const { goes, stays, backup, ...proposal } = await removalOf(client, options, packageName);
    const json = { goes: described(goes), stays: described(stays) };
    const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
    return {
      ...proposal,
      stepNames: UNINSTALL_STEPS,
      preview: { json, lines: ['Goes:', ...indented(json.goes), 'Stays:', ...indented(json.stays)] },
      async beforeRun(signal) {
        if (options.deleteCrds) {
          const typed =
            options.confirm ??
            (await ask(
              `Deleting CRDs deletes every object of their kinds. Type "${packageName}" to confirm:`,
              signal,
            ));
          if (typed !== packageName)
            throw new Error(
              `Nothing was changed: deleting CRDs needs "${packageName}" typed, or passed as --confirm.`,
            );
        }
        const file =
          options.backup ??
          (options.yes ? undefined : await ask('Save a YAML backup to (empty for none):', signal));
        if (!file) return;
        // Instances may hold passwords, and an older backup may be the only one.
        writeFileSync(file, toYamlStream(backup), { mode: 0o600, flag: 'wx' });
        report(`Saved a backup to ${file}`);
      },
    };
  });
}
