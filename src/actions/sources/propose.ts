import { findSource } from '../../catalog/findSource.ts';
import { gitOpsConcern } from '../../engine/gitOps.ts';
import { removalStep, type Step } from '../../engine/plan.ts';
import { merging, refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import type { KubeClient } from '../../kube/client.ts';
import { headerOf, Secrets } from '../../kube/kinds.ts';
import { mergePatchBetween } from '../../kube/merge/merge.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import { ignoring } from '../../kube/transport.ts';
import { sourceNamed, type SourceForm, type SourceId, type SourceName } from '../../model/source.ts';
import { adapterOf } from '../../olm/sourceAdapters.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { objectId, placeOf } from '../../review/evidence.ts';
import { listAt } from '../../text/json.ts';
import { listOf, t } from '../../text/translate.ts';
import { formOfSource, problemsIn, specOf } from './form.ts';

const followStep = ({ namespace, name }: SourceName): Step => ({
  name: 'packages',
  title: t('Wait until its packages show'),
  do: 'await-source',
  source: { namespace, name },
});

async function dependents(
  client: KubeClient,
  source: SourceId,
  consequence: (names: string) => Concern,
): Promise<Concern[]> {
  const adapter = adapterOf(source);
  const kind = adapter.dependentKind;
  const snapshot = await readSnapshot(client, [
    { kind },
    { kind, namespace: source.namespace },
    { kind: adapter.kind },
  ]);
  const names = adapter.dependentsOf(source, snapshot).map(placeOf);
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

export async function draftNewSource({ client }: Context, { form }: RequestOf<'add-source'>): Promise<Draft> {
  const { namespace } = sourceNamed(form);
  const { kind } = adapterOf(sourceNamed(form));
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
    undo: { action: 'remove-source', namespace: form.namespace, name: form.name, undoing: true },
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
    concerns: [
      ...formRefusals(form),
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

const formRefusals = (form: SourceForm, ignored = ''): Concern[] =>
  Object.entries(problemsIn(form)).flatMap(([field, problem]) =>
    problem && field !== ignored ? [refusal('invalid-request', problem)] : [],
  );

const noSuchSource = ({ name }: SourceName) =>
  refused('gone', t('Catalog {{name}} has been deleted.', { name }));

export async function draftSourceEdit(
  { client }: Context,
  request: RequestOf<'edit-source'>,
): Promise<Draft> {
  const source = await findSource(client, request.base);
  if (!source) return noSuchSource(request.base);
  const { object, name } = source;
  const live = formOfSource(source);
  const { merged, clashes, concerns } = merging(request, live);
  const patch = { spec: mergePatchBetween(specOf(live), specOf(merged)) };
  const changes = Object.keys(patch.spec).length > 0;
  const title = t('Patch {{object}} with {{patch}}', {
    object: objectId(object),
    patch: JSON.stringify(patch),
  });
  const edit: Step[] = changes
    ? [{ name: 'source', title, do: 'patch', kind: adapterOf(source).kind, object, patch }]
    : [];
  if (request.undoing)
    return { steps: edit, concerns, leaves: t('Catalog {{name}} is set as it was before.', { name }) };

  const moves = merged.location !== live.location;
  const consequence = (names: string) =>
    moves
      ? stop(
          'dependents',
          t('These come from it, and may upgrade at once to what the new catalog holds: {{names}}.', {
            names,
          }),
        )
      : note('dependents', t('These come from it: {{names}}.', { names }));
  // An edit of a broken catalog is meant to mend it, so it has not succeeded until the catalog works.
  // So is one that changes nothing, where the status may still speak of an earlier location.
  const isBroken = ['failed', 'progressing'].includes(source.state) || (!changes && source.state === 'ready');
  return {
    clashes,
    undo: { action: 'edit-source', base: merged, wanted: live, undoing: true },
    steps: [...edit, ...(moves || isBroken ? [followStep(live)] : [])],
    concerns: [
      ...concerns,
      ...formRefusals(merged, 'name'),
      ...(changes
        ? [...(await dependents(client, source, consequence)), ...gitOpsConcern(object, patch)]
        : []),
    ],
  };
}

export async function draftSourceRemoval(
  { client }: Context,
  request: RequestOf<'remove-source'>,
): Promise<Draft> {
  const source = await findSource(client, request);
  if (!source) return noSuchSource(request);
  const { object, name } = source;
  const concerns = await dependents(client, source, losingIt);
  return {
    steps: removalStep('source', t('Delete {{object}}', { object: objectId(object) }), [
      { kind: adapterOf(source).kind, object },
    ]),
    // Nobody can have come to rely on a catalog that never answered.
    concerns: request.undoing && source.state !== 'ready' ? [] : concerns,
    leaves: request.undoing ? t('Catalog {{name}} has been taken away again.', { name }) : undefined,
  };
}

export async function draftSourceSwitch(
  { client }: Context,
  request: RequestOf<'switch-source'>,
): Promise<Draft> {
  const { name, enabled } = request;
  const source = sourceNamed(request);
  const { kind, ...switching } = adapterOf(source).switchOf(name, enabled);
  const object = await client.find(kind, switching.name);
  if (!object) return noSuchSource(request);
  const patch = switching.patch(object);
  const title = enabled ? t('Switch {{name}} on', { name }) : t('Switch {{name}} off', { name });
  return {
    steps: [{ name: 'source', title, do: 'patch', kind, object, patch }],
    concerns: [
      ...(enabled ? [] : await dependents(client, source, losingIt)),
      ...gitOpsConcern(object, patch),
    ],
  };
}
