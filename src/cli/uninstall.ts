import { writeFileSync } from 'node:fs';
import { backupOf } from '../actions/uninstall/backup';
import {
  proposeUninstall,
  surveyForUninstall,
  UNINSTALL_STEPS,
  type UninstallChoices,
} from '../actions/uninstall/propose';
import { toYamlStream } from '../actions/yaml';
import type { KubeObject } from '../kube/objects';
import { placeOf } from '../review/evidence';
import { ask } from './dialogue';
import { runAction, type ActionOptions } from './runAction';
import { report } from './terminal';

interface Options extends ActionOptions, UninstallChoices {
  backup?: string;
  confirm?: string;
}

const described = (objects: KubeObject[]) => objects.map((object) => `${object.kind} ${placeOf(object)}`);

export async function uninstall(options: Options, packageName: string): Promise<void> {
  await runAction(options, packageName, async (client) => {
    const { survey, unfinished } = await surveyForUninstall(client, options.namespace, packageName);
    const { goes, stays, ...proposal } = proposeUninstall(survey, options, unfinished);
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
        writeFileSync(file, toYamlStream(backupOf(survey)), { mode: 0o600, flag: 'wx' });
        report(`Saved a backup to ${file}`);
      },
    };
  });
}
