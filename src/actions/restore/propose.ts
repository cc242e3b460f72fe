import pLimit from 'p-limit';
import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { copyOf, FROM_BUNDLE, recordedOwners, withoutRecords } from '../../engine/owners.ts';
import { finishStep, intentStep, type Step, type StepName } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Crds, headerOf, Namespaces } from '../../kube/kinds.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { isNamespaceName, nameOf, namespaceOf, type Manifest } from '../../kube/objects.ts';
import { kindKey } from '../../kube/snapshot.ts';
import { ignoring } from '../../kube/transport.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { ClusterExtensions, type ClusterExtension } from '../../olm/v1/types.ts';
import { note, stop } from '../../review/concern.ts';
import { objectId, placeOf } from '../../review/evidence.ts';
import { hasContent } from '../../review/overwrites.ts';
import { distinct } from '../../text/groupBy.ts';
import { listAt, textAt } from '../../text/json.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import { namespaceStep } from '../install/plan.ts';
import { installingClassic, installingExtension } from './operator.ts';

const INSTALLS = [Subscriptions, ClusterExtensions].map(kindKey);
const MADE_FIRST = [Namespaces, OperatorGroups].map(kindKey);

/** Puts a backup back in an order that works. It resumes from its file, so its intent holds nothing of that. */
export async function draftRestore(
  context: Context,
  { objects, keepExisting }: RequestOf<'restore'>,
): Promise<Draft> {
  const installs = objects.filter((object) => INSTALLS.includes(kindKey(object)));
  const [install] = installs;
  const problem = problemWith(installs);
  if (problem) return refused('invalid-request', problem);
  // A file from kubectl has the UIDs of another cluster.
  const rest = objects
    .filter((object) => ![...INSTALLS, ...MADE_FIRST].includes(kindKey(object)))
    .map(copyOf);
  const isFromBundle = ({ metadata }: Manifest) => FROM_BUNDLE in (metadata.annotations ?? {});
  const installing =
    install &&
    (await (install.kind === Subscriptions.kind
      ? installingClassic(context, install as unknown as Subscription, objects, rest.filter(isFromBundle))
      : installingExtension(context, install as unknown as ClusterExtension)));
  const unfinished = installing && (await context.unfinished(installing.target));

  const own = rest.filter((object) => !isFromBundle(object) || !installing?.steps.length);
  const differing = await existingOtherwise(context.client, own);
  const existing = differing.map(({ live }) => live);
  const putStep = (name: StepName, chosen: Manifest[], wording?: string): Step[] => {
    const title = wording ?? t('Restore {{objects}}', { objects: someOf(chosen.map(objectId), 8) });
    const [overwrite, leave] = keepExisting ? [[], existing] : [existing, []];
    return chosen.length > 0 ? [{ name, title, do: 'put', objects: chosen, overwrite, leave }] : [];
  };
  const isCrd = ({ kind }: Manifest) => kind === Crds.kind;
  const isConfigured = ({ apiVersion }: Manifest) => apiVersion === 'v1';
  const instances = own.filter((object) => !isCrd(object) && !isConfigured(object));
  const hasOwner = (object: Manifest) => recordedOwners(object).length > 0;
  const namespaces = await missingNamespaces(context.client, objects, installing?.target.namespace);
  const installed =
    installing?.steps.flatMap((step) =>
      step.do === 'create' ? objects.filter((object) => objectId(object) === objectId(step.object)) : [],
    ) ?? [];
  const owned = [...namespaces, ...installed, ...own].filter(
    (object) => hasOwner(object) && !(keepExisting && differing.some(({ saved }) => saved === object)),
  );
  const linkStep: Step = {
    name: 'owners',
    title: t('Give the restored objects their owners again'),
    do: 'link',
    objects: owned,
  };
  const intent: IntentOf<'restore'> | undefined = installing && {
    ...{ format: 1, action: 'restore', ...installing.target },
    makesGroup: installing.makesGroup || (intentOf(unfinished, 'restore')?.makesGroup ?? false),
  };
  const names = {
    objects: someOf(
      existing.map((live) => `${live.kind} ${placeOf(live)}`),
      20,
    ),
  };
  const overwriting = keepExisting
    ? note('exists', t('These exist with other content, and are left as they are: {{objects}}.', names))
    : stop(
        'would-overwrite',
        t(
          'These exist with other content, which would be replaced: {{objects}}. To leave them as they are, pass --keep-existing.',
          names,
        ),
      );
  return {
    holds: installing && [{ ...installing.target, continues: unfinished?.action === 'restore' }],
    steps: [
      ...namespaces.map((object) => namespaceStep(nameOf(object), withoutRecords(copyOf(object)).metadata)),
      ...(intent ? [intentStep(intent)] : []),
      ...putStep('configuration', own.filter(isConfigured)),
      ...(installing?.steps ?? []),
      ...putStep('crds', own.filter(isCrd), t('Create any of its CRDs that the bundle no longer brings')),
      // An operator would make an owned one anew, as soon as it saw the owner.
      ...putStep(
        'instances',
        instances.toSorted((a, b) => Number(hasOwner(b)) - Number(hasOwner(a))),
      ),
      ...(owned.length > 0 ? [linkStep] : []),
      ...(intent ? [finishStep(intent)] : []),
    ],
    concerns: [...(installing?.concerns ?? []), ...(existing.length > 0 ? [overwriting] : [])],
  };
}

function problemWith(installs: Manifest[]): string | undefined {
  const [install] = installs;
  if (!install) return undefined;
  const packages = distinct(
    installs.map((each) => `${namespaceOf(each)}/${textAt(each, 'spec', 'name') ?? nameOf(each)}`),
  );
  if (packages.length > 1)
    return t('It holds several operators: {{names}}. Restore one at a time.', { names: listOf(packages) });
  const required =
    install.kind === Subscriptions.kind
      ? ['metadata.namespace', 'spec.name', 'spec.source', 'spec.sourceNamespace']
      : ['spec.namespace', 'spec.source.catalog.packageName'];
  const field = required.find((path) => !textAt(install, ...path.split('.')));
  return field && t('{{object}} has no {{field}}.', { object: objectId(install), field });
}

async function existingOtherwise(client: KubeClient, objects: Manifest[]) {
  const [lookup, limit] = [liveLookup(client), pLimit(16)];
  const found = objects.map(async (saved) => {
    const kind = saved.kind === Crds.kind ? undefined : await lookup.kindOf(saved.apiVersion, saved.kind);
    const live =
      kind &&
      ((await limit(() => client.find(kind, nameOf(saved), saved.metadata.namespace))) as
        Manifest | undefined);
    return live && !hasContent(live, saved) ? [{ saved, live }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A backup from 0.1.0 holds no Namespace, so any that is named is made. */
async function missingNamespaces(client: KubeClient, objects: Manifest[], home = ''): Promise<Manifest[]> {
  const saved = objects.filter((object) => kindKey(object) === kindKey(Namespaces));
  const targets = objects
    .filter(({ kind }) => kind === OperatorGroups.kind)
    .flatMap((group) => listAt(group, 'spec', 'targetNamespaces').map(String));
  const names = distinct([home, ...saved.map(nameOf), ...targets, ...objects.map(namespaceOf)]).filter(
    isNamespaceName,
  );
  const missing = names.map(async (name) => {
    // Whoever may not read a namespace may not create it either.
    const exists = await client.find(Namespaces, name).catch((error: unknown) => {
      ignoring(403)(error);
      return true;
    });
    return exists
      ? []
      : [saved.find((object) => nameOf(object) === name) ?? { ...headerOf(Namespaces, name) }];
  });
  return (await Promise.all(missing)).flat();
}
