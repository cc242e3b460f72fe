import { differences, mergePatch } from '../instances/path.ts';
import type { KubeClient } from '../kube/client.ts';
import { headerOf, Secrets, type Kind } from '../kube/kinds.ts';
import { isNamespaceName } from '../kube/objects.ts';
import { readSnapshot } from '../kube/readSnapshot.ts';
import { ignoring } from '../kube/transport.ts';
import { CatalogSources, Subscriptions } from '../olm/kinds.ts';
import { MARKETPLACE, OperatorHubs, type OperatorHubConfig } from '../olm/openShift.ts';
import { dependentsOf } from '../olm/sourceFacts.ts';
import { isClusterCatalog, type Source, type SourceName } from '../olm/sources.ts';
import { ClusterCatalogs, ClusterExtensions, V1_NAMESPACE } from '../olm/v1/types.ts';
import { note, refusal, stop, type Concern } from '../review/concern.ts';
import { objectId, placeOf } from '../review/evidence.ts';
import { listAt } from '../text/json.ts';
import { listOf, t } from '../text/translate.ts';
import { deletionsManagedByGit, gitOpsConcern } from './gitOps.ts';
import type { Plan, Proposal, Step, StepOf } from './plan.ts';
import { removalStep } from './removal/steps.ts';

/** What the user says of a catalog. An empty text leaves that field out. */
export interface SourceForm extends SourceName {
  title: string;
  from: 'image' | 'address';
  location: string;
  secrets: string;
  pollMinutes: string;
  priority: string;
}

export function formOfSource({
  object,
  namespace,
  name,
  location = '',
  pollMinutes,
  priority,
}: Source): SourceForm {
  const classic = isClusterCatalog(object) ? undefined : object.spec;
  return {
    ...{
      namespace,
      name,
      location,
      title: classic?.displayName ?? '',
      secrets: classic?.secrets?.join(', ') ?? '',
    },
    from: classic && !classic.image ? 'address' : 'image',
    pollMinutes: pollMinutes === undefined ? '' : String(pollMinutes),
    priority: String(priority),
  };
}

export function problemsIn({
  namespace,
  name,
  from,
  location,
  pollMinutes,
  priority,
}: SourceForm): Partial<Record<keyof SourceForm, string | false>> {
  return {
    name:
      !(isNamespaceName(name) && /^[a-z]/.test(name)) &&
      t('Use up to 63 lowercase letters, digits and inner hyphens, starting with a letter.'),
    namespace: namespace !== V1_NAMESPACE && !isNamespaceName(namespace) && t('Choose a namespace.'),
    location:
      from === 'image'
        ? !/^[\w][\w.\-/:@]*$/.test(location) || location.includes('://')
          ? t('Give an image, such as registry.example.com/catalog:latest.')
          : false
        : !/^\S+:\d+$/.test(location) && t('Give a host and port, such as catalog.example.com:50051.'),
    pollMinutes:
      pollMinutes !== '' &&
      from === 'image' &&
      (location.includes('@')
        ? t('An image named by its digest never changes, so it cannot be polled.')
        : !(Number(pollMinutes) > 0) && t('Give a number of minutes.')),
    priority: !/^(-?\d{1,9})?$/.test(priority) && t('Give a whole number.'),
  };
}

function specOf({ namespace, title, from, location, secrets, pollMinutes, priority }: SourceForm): object {
  const minutes = from === 'image' && pollMinutes ? Number(pollMinutes) : undefined;
  const shared = { priority: Number(priority) || undefined };
  if (namespace === V1_NAMESPACE)
    return { ...shared, source: { type: 'Image', image: { ref: location, pollIntervalMinutes: minutes } } };
  const names = secrets.split(/[\s,]+/).filter(Boolean);
  return {
    ...shared,
    sourceType: 'grpc',
    displayName: title || undefined,
    [from]: location,
    secrets: from === 'image' && names.length > 0 ? names : undefined,
    updateStrategy: minutes && { registryPoll: { interval: `${minutes}m` } },
  };
}

const kindOfSource = ({ namespace }: SourceName): Kind =>
  namespace === V1_NAMESPACE ? ClusterCatalogs : CatalogSources;

const followStep = ({ namespace, name }: SourceName): Step => ({
  name: 'packages',
  title: t('Wait until its packages show'),
  do: 'await-source',
  source: { namespace, name },
});

async function dependents(
  client: KubeClient,
  source: SourceName,
  consequence: (names: string) => Concern,
): Promise<Concern[]> {
  const kind = source.namespace === V1_NAMESPACE ? ClusterExtensions : Subscriptions;
  const snapshot = await readSnapshot(client, [
    { kind },
    { kind, namespace: source.namespace },
    { kind: ClusterCatalogs },
  ]);
  const names = dependentsOf(source, snapshot).map(placeOf);
  return [
    ...(names.length > 0 ? [consequence(listOf(names))] : []),
    ...(snapshot.sees(kind)
      ? []
      : [stop('unchecked', t('You cannot see every namespace, so others may depend on it.'))]),
  ];
}

const losingIt = (names: string) =>
  stop(
    'dependents',
    t(
      'These come from it: {{names}}. They keep running, but get no upgrades, and classic OLM installs nothing more in their namespaces.',
      { names },
    ),
  );

export async function proposeNewSource(client: KubeClient, form: SourceForm): Promise<Proposal> {
  const kind = kindOfSource(form);
  const namespace = kind.namespaced ? form.namespace : undefined;
  const object = { ...headerOf(kind, form.name, namespace), spec: specOf(form) };
  const secrets = listAt(object.spec, 'secrets').map(String);
  const [existing, ...found] = await Promise.all([
    client.find(kind, form.name, namespace),
    ...secrets.map((name) =>
      client.list({ kind: Secrets, namespace, name, view: 'metadata' }).catch(ignoring(403)),
    ),
  ]);
  const absent = secrets.filter((_, index) => found[index]?.length === 0);
  const same = ['image', 'address', 'source'];
  return {
    plan: {
      steps: [
        {
          name: 'source',
          title: t('Create {{object}}', { object: `${kind.kind} ${placeOf(object)}` }),
          do: 'create',
          kind,
          object,
          same,
        },
        followStep(form),
      ],
    },
    concerns: [
      ...(existing
        ? [refusal('exists', t('{{object}} already exists.', { object: objectId(existing) }))]
        : []),
      ...(absent.length > 0
        ? [
            stop(
              'secret-missing',
              t('{{namespace}} has no Secret {{names}}.', { namespace, names: listOf(absent) }),
            ),
          ]
        : []),
      ...(kind.namespaced
        ? [
            note(
              'blocks-resolution',
              t(
                'While a catalog does not answer, OLM resolves nothing in the namespaces that see it. If this one never does, cancelling takes it away again.',
              ),
            ),
          ]
        : []),
    ],
  };
}

export const undoNewSource = (form: SourceForm): Plan => {
  const kind = kindOfSource(form);
  return {
    steps: removalStep('source', t('Delete it again'), [
      { kind, object: headerOf(kind, form.name, kind.namespaced ? form.namespace : undefined) },
    ]),
  };
};

export async function proposeSourceEdit(
  client: KubeClient,
  source: Source,
  form: SourceForm,
): Promise<Proposal> {
  const { object } = source;
  const asJson = (value: object): unknown => JSON.parse(JSON.stringify(value));
  const patch = { spec: mergePatch(differences(asJson(specOf(formOfSource(source))), asJson(specOf(form)))) };
  const moves = form.location !== source.location;
  const consequence = (names: string) =>
    moves
      ? stop(
          'dependents',
          t('These come from it, and may upgrade at once to what the new catalog holds: {{names}}.', {
            names,
          }),
        )
      : note('dependents', t('These come from it: {{names}}.', { names }));
  return {
    plan: {
      steps: [
        {
          name: 'source',
          title: t('Patch {{object}} with {{patch}}', {
            object: objectId(object),
            patch: JSON.stringify(patch),
          }),
          do: 'patch',
          kind: kindOfSource(source),
          object,
          patch,
        },
        ...(moves ? [followStep(source)] : []),
      ],
    },
    concerns: [...(await dependents(client, source, consequence)), ...gitOpsConcern(object, patch)],
  };
}

export async function proposeSourceRemoval(client: KubeClient, source: Source): Promise<Proposal> {
  const plan = {
    steps: removalStep('source', t('Delete {{object}}', { object: objectId(source.object) }), [
      { kind: kindOfSource(source), object: source.object },
    ]),
  };
  return {
    plan,
    concerns: [...(await dependents(client, source, losingIt)), ...deletionsManagedByGit(plan)],
  };
}

/** One of OpenShift's default sources, which its marketplace operator creates and deletes. */
export async function proposeDefaultSwitch(
  client: KubeClient,
  hub: OperatorHubConfig,
  name: string,
  enabled: boolean,
): Promise<Proposal> {
  const spec = {
    sources: [
      ...(hub.spec?.sources ?? []).filter((source) => source.name !== name),
      { name, disabled: !enabled },
    ],
  };
  return proposeSwitch(client, { namespace: MARKETPLACE, name }, enabled, {
    kind: OperatorHubs,
    object: hub,
    patch: { spec },
  });
}

export const proposeAvailability = (
  client: KubeClient,
  source: Source,
  enabled: boolean,
): Promise<Proposal> =>
  proposeSwitch(client, source, enabled, {
    kind: ClusterCatalogs,
    object: source.object,
    patch: { spec: { availabilityMode: enabled ? 'Available' : 'Unavailable' } },
  });

async function proposeSwitch(
  client: KubeClient,
  source: SourceName,
  enabled: boolean,
  write: Pick<StepOf<'patch'>, 'kind' | 'object' | 'patch'>,
): Promise<Proposal> {
  const title = enabled
    ? t('Switch {{name}} on', { name: source.name })
    : t('Switch {{name}} off', { name: source.name });
  return {
    plan: { steps: [{ name: 'source', title, do: 'patch', ...write, ifUnchanged: true }] },
    concerns: [
      ...(enabled ? [] : await dependents(client, source, losingIt)),
      ...gitOpsConcern(write.object, write.patch),
    ],
  };
}
