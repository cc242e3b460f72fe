import type { KubeClient } from '../kube/client.ts';
import { headerOf, Namespaces } from '../kube/kinds.ts';
import { isNamespaceName, nameOf, type Manifest } from '../kube/objects.ts';
import { toYaml } from '../kube/yaml.ts';
import { asWritten } from '../olm/asWritten.ts';
import { findOperator } from '../olm/classic/operators.ts';
import { chosenApproval } from '../olm/gate.ts';
import { OperatorGroups } from '../olm/kinds.ts';
import { t } from '../text/translate.ts';
import { readNamespace } from './readNamespace.ts';

/** An installed operator as Git should hold it, in the order in which it can be applied. */
export async function exportOperator(
  client: KubeClient,
  namespace: string,
  name: string,
): Promise<Manifest[]> {
  const snapshot = await readNamespace(client, namespace);
  const { subscription, csv } = findOperator(snapshot, namespace, name) ?? {};
  if (!subscription) throw new Error(t('Subscription {{name}} does not exist.', { name }));
  const groups = snapshot.list(OperatorGroups, namespace);
  if (groups.length !== 1)
    throw new Error(
      t('{{namespace}} needs exactly one OperatorGroup, and has {{found}}.', {
        namespace,
        found: groups.length,
      }),
    );
  const approval = chosenApproval(subscription);
  // Under Manual the version is a choice, so it is pinned. Under Automatic an old pin would only slow the install.
  const startingCSV =
    approval === 'Manual' ? ((csv && nameOf(csv)) ?? subscription.spec.startingCSV) : undefined;
  const namespaces = new Set(
    [namespace, ...groups.flatMap(({ spec }) => spec?.targetNamespaces ?? [])].filter(isNamespaceName),
  );
  return [
    ...[...namespaces].map((each) => ({ ...headerOf(Namespaces, each) })),
    ...groups.map((group) => asWritten({ ...group })),
    asWritten({
      ...subscription,
      spec: { ...subscription.spec, startingCSV, installPlanApproval: approval },
    }),
  ];
}

/** The files of a Kustomize folder, by name. */
export function asKustomization(objects: Manifest[]): Record<string, string> {
  const files = objects.map(
    (object, index) =>
      [
        `${index + 1}-${object.kind}-${nameOf(object)}.yaml`.toLowerCase().replace(/[^\w.-]/g, '_'),
        toYaml(object),
      ] as const,
  );
  const kustomization = {
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: files.map(([file]) => file),
  };
  return { ...Object.fromEntries(files), 'kustomization.yaml': toYaml(kustomization) };
}
