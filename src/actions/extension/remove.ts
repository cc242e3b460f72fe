import type { KubeClient } from '../../kube/client.ts';
import { Crds, kindDefinedBy } from '../../kube/kinds.ts';
import { keyOf, nameOf, type KubeObject, type Manifest } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { csvsQuery } from '../../olm/operators.ts';
import { crdNamesOf } from '../../olm/ownership.ts';
import { ClusterExtensions, packageOfExtension, type ClusterExtension } from '../../olm/v1/types.ts';
import { refusal } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import { deletionsManagedByGit } from '../gitOps.ts';
import type { Proposal, Step } from '../plan.ts';
import { readCascade } from '../removal/cascade.ts';
import { cascadeConcerns } from '../removal/concerns.ts';
import { removalStep } from '../removal/steps.ts';
import { crdsOfExtension, readExtension } from '../steps/extension.ts';
import { asWritten } from '../yaml.ts';

export interface ExtensionRemoval extends Proposal {
  goes: KubeObject[];
  instances: number;
  backup: Manifest[];
}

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

/** Deleting an extension deletes its CRDs. So every instance is listed first, and goes while the operator can still clean up. */
export async function proposeExtensionRemoval(
  client: KubeClient,
  extension: ClusterExtension,
): Promise<ExtensionRemoval> {
  const name = nameOf(extension);
  const [crds, checked, csvs] = await Promise.all([
    crdsOfExtension(client, name),
    readExtension(client, name),
    client.list(csvsQuery()).catch(ignoring(404)),
  ]);
  const unserved = crds.filter((crd) => !kindDefinedBy(crd));
  const kinds = crds.flatMap((crd) => kindDefinedBy(crd) ?? []);
  const instances = (
    await Promise.all(
      kinds.map(async (kind) => (await client.list({ kind })).map((object) => ({ kind, object }))),
    )
  ).flat();
  const names = crds.map(nameOf);
  const sharers = (csvs ?? []).filter((csv) =>
    [...crdNamesOf(csv, 'owned'), ...crdNamesOf(csv, 'required')].some((crd) => names.includes(crd)),
  );
  const steps: Step[] = [
    ...removalStep(
      'instances',
      t('Delete its instances, while the operator can still clean up after them'),
      instances,
    ),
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
      awaitGone: crds.map((object) => ({ kind: Crds, object })),
    },
  ];
  const needCleanUp = instances.some(({ object }) => object.metadata.finalizers?.length);
  const runs = checked?.workloads.length && checked.workloads.every(({ state }) => state === 'ready');
  const objects = instances.map(({ object }) => object);
  const chosen = [...objects, ...crds, extension, ...(checked?.deployments ?? [])];
  const cascade = await readCascade(client, chosen);
  return {
    plan: { steps },
    goes: [...chosen, ...cascade.objects.map(({ object }) => object)],
    instances: instances.length,
    backup: [{ ...extension }, ...objects].map(asWritten),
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
        !runs &&
        refusal(
          'operator-down',
          t(
            'Its instances have finalizers, and the operator is not running to finish them. Repair it first.',
          ),
        ),
      ...cascadeConcerns(cascade, t('What you chose to delete')),
      ...deletionsManagedByGit({ steps }),
    ].filter((concern) => concern !== false),
  };
}
