import { mayPass } from '../../engine/errors.ts';
import type { Step } from '../../engine/plan.ts';
import { readKept, type Kept } from '../../engine/steps/keeping/keep.ts';
import type { KubeClient } from '../../kube/client.ts';
import { intentName, type PackageIn, type UnfinishedAction } from '../../olm/intents.ts';
import { note, type Concern } from '../../review/concern.ts';
import { fieldOf, textAt } from '../../text/json.ts';
import { listOf, sentences, t } from '../../text/translate.ts';

/** A Secret that cannot be read must not keep anyone from ending the reinstall. */
const readIfPossible = (client: KubeClient, target: PackageIn): Promise<Partial<Kept>> =>
  readKept(client, target).catch((error: unknown) => {
    if (mayPass(error)) throw error;
    return {};
  });

/** For whatever ends a reinstall without finishing it. No step if that has taken nothing from its owners. */
export async function reattachStep(
  client: KubeClient,
  unfinished: UnfinishedAction | undefined,
): Promise<Step[]> {
  if (unfinished?.action !== 'reinstall') return [];
  const { namespace, packageName } = unfinished;
  const { detached = [] } = await readIfPossible(client, unfinished);
  const title = t('Give what was set aside its owners again');
  return detached.length > 0 ? [{ name: 'owners', title, do: 'reattach', namespace, packageName }] : [];
}

/** The Secret may be forged, so whoever resumes is shown what it would subscribe to. */
export async function savedSubscriptionNote(client: KubeClient, target: PackageIn): Promise<Concern[]> {
  const spec = fieldOf((await readIfPossible(client, target)).subscription, 'spec');
  if (!spec) return [];
  const settings = Object.keys(fieldOf(spec, 'config') ?? {});
  const message = sentences(
    t('It subscribes as Secret {{secret}} says, to catalog {{catalog}}.', {
      secret: intentName(target.packageName),
      catalog: ['sourceNamespace', 'source'].map((field) => textAt(spec, field)).join('/'),
    }),
    settings.length > 0 && t('That also sets {{settings}}.', { settings: listOf(settings) }),
  );
  return [note('resumes', message)];
}
