import type { IntentOf } from '../../engine/intent.ts';
import { finishStep, intentStep, type Step } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { crdsOfExtension } from '../../engine/steps/extension.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Crds, Deployments, kindDefinedBy, Namespaces } from '../../kube/kinds.ts';
import { keyOf, nameOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { readHealth } from '../../observer/examine.ts';
import { csvsQuery } from '../../olm/classic/operators.ts';
import { crdNamesOf } from '../../olm/classic/ownership.ts';
import {
  ClusterExtensions,
  EXTENSION_LABEL,
  packageOfExtension,
  type ClusterExtension,
} from '../../olm/v1/types.ts';
import { refusal } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import { instanceRemovalStep } from '../removal/steps.ts';

/** By its own name or its package's, if it runs in that namespace. */
export async function findExtension(
  client: KubeClient,
  namespace: string,
  name: string,
): Promise<ClusterExtension | undefined> {
  const all = (await client.list({ kind: ClusterExtensions }).catch(ignoring(403, 404))) ?? [];
  return all.find(
    (extension) =>
      extension.spec.namespace === namespace &&
      [nameOf(extension), packageOfExtension(extension)].includes(name),
  );
}

/** An extension's CRDs, with all their objects. */
export async function contentsOfExtension(client: KubeClient, name: string) {
  const crds = await crdsOfExtension(client, name);
  const kinds = crds.flatMap((crd) => kindDefinedBy(crd) ?? []);
  const lists = kinds.map(async (kind) => (await client.list({ kind })).map((object) => ({ kind, object })));
  return { crds, instances: (await Promise.all(lists)).flat() };
}

/** Deleting an extension deletes its CRDs. So every instance is listed first, and goes while the operator can still clean up. */
export async function draftExtensionRemoval(
  context: Context,
  { deleteCrds = false }: RequestOf<'uninstall'>,
  extension: ClusterExtension,
): Promise<Draft> {
  const { client } = context;
  const name = nameOf(extension);
  const target = { namespace: extension.spec.namespace, packageName: packageOfExtension(extension) };
  const [{ crds, instances }, health, csvs, deployments, home] = await Promise.all([
    contentsOfExtension(client, name),
    readHealth(client, { olm: 'v1', name }),
    client.list(csvsQuery()).catch(ignoring(404)),
    client.list({
      kind: Deployments,
      namespace: target.namespace,
      labelSelector: `${EXTENSION_LABEL}=${name}`,
      view: 'metadata',
    }),
    client.find(Namespaces, target.namespace),
  ]);
  const unserved = crds.filter((crd) => !kindDefinedBy(crd));
  const names = crds.map(nameOf);
  const sharers = (csvs ?? []).filter((csv) =>
    [...crdNamesOf(csv, 'owned'), ...crdNamesOf(csv, 'required')].some((crd) => names.includes(crd)),
  );
  const intent: IntentOf<'uninstall'> = {
    ...{ format: 1, action: 'uninstall', ...target, subscription: name },
    ...{ csvNames: [], crdNames: names, deleteInstances: true, deleteCrds: true },
  };
  // An extension can outlive its namespace, where alone an intent could be kept.
  const hasHome = home !== undefined && !home.metadata.deletionTimestamp;
  const steps: Step[] = [
    ...(hasHome ? [intentStep(intent)] : []),
    ...instanceRemovalStep(instances),
    {
      name: 'crds',
      title: t('Check that its CRDs hold nothing that was not shown'),
      do: 'expect-empty',
      extension: name,
      crds: names,
    },
    {
      name: 'crds',
      title: t('Delete the ClusterExtension, and with it its CRDs, Deployments and roles'),
      do: 'delete',
      objects: [{ kind: ClusterExtensions, object: extension }],
      takes: [
        ...crds.map((object) => ({ kind: Crds, object })),
        ...deployments.map((object) => ({ kind: Deployments, object })),
      ],
    },
    ...(hasHome ? [finishStep(target)] : []),
  ];
  const needCleanUp = instances.some(({ object }) => object.metadata.finalizers?.length);
  return {
    steps,
    holds: [{ ...target, continues: true }],
    concerns: [
      unserved.length > 0 &&
        refusal(
          'unchecked',
          t('The objects of {{name}} could not be listed: {{reason}}', {
            name: listOf(unserved.map(nameOf)),
            reason: t('none of its versions is served'),
          }),
        ),
      sharers.length > 0 &&
        refusal(
          'shared-crd',
          t('Its CRDs are also used by {{sharers}}.', { sharers: listOf(sharers.map(keyOf)) }),
        ),
      needCleanUp &&
        !health?.running &&
        refusal(
          'operator-down',
          t(
            'Its instances have finalizers, and the operator is not running to finish them. Repair it first.',
          ),
        ),
      !deleteCrds &&
        refusal(
          'deletes-crds',
          t(
            'OLM v1 cannot uninstall without deleting its CRDs and all their objects. To choose that, pass --delete-crds.',
          ),
        ),
    ].filter((concern) => concern !== false),
  };
}
