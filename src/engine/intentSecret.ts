import type { KubeClient } from '../kube/client.ts';
import { ConfigMaps, headerOf, Secrets } from '../kube/kinds.ts';
import { nameOf, ownerReferenceTo, type ConfigMap } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { intentName, type PackageIn } from '../olm/intents.ts';
import { fromBase64, toBase64 } from '../text/base64.ts';
import { parseExact } from '../text/exactJson.ts';
import { t } from '../text/translate.ts';

// A Secret holds 1 MiB. A multiple of 4 characters, so that each part is base64 by itself.
const PART_LENGTH = 1_200_000;

const partsOf = (head: ConfigMap | undefined): string[] =>
  head?.data?.parts ? fromBase64(head.data.parts).split(',') : [];

const findHead = (client: KubeClient, { namespace, packageName }: PackageIn) =>
  client.find(Secrets, intentName(packageName), namespace);

/**
 * Saves the part of an intent that may be secret. What does not fit goes into further Secrets, which are
 * written first and under new names, so that being cut short leaves the earlier content whole.
 */
export async function writeSecret(client: KubeClient, target: PackageIn, value: object): Promise<void> {
  const { namespace } = target;
  const name = intentName(target.packageName);
  const encoded = toBase64(JSON.stringify(value));
  const [first = '', ...rest] = Array.from({ length: Math.ceil(encoded.length / PART_LENGTH) }, (_, index) =>
    encoded.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH),
  );
  const intent = rest.length > 0 ? await client.find(ConfigMaps, name, namespace) : undefined;
  const parts: string[] = [];
  for (const stash of rest) {
    // The owner sees to a part that no head came to name.
    const metadata = {
      name: '',
      generateName: `${name}-`,
      namespace,
      ownerReferences: intent && [ownerReferenceTo(intent)],
    };
    parts.push(nameOf(await client.create(Secrets, { ...headerOf(Secrets, ''), metadata, data: { stash } })));
  }
  const earlier = await findHead(client, target);
  const data = { stash: first, ...(parts.length > 0 && { parts: toBase64(parts.join()) }) };
  await (earlier
    ? client.replace(Secrets, { ...earlier, data })
    : client.create(Secrets, { ...headerOf(Secrets, name, namespace), data }));
  await deleteParts(client, target, earlier);
}

export async function readSecret(client: KubeClient, target: PackageIn): Promise<unknown> {
  const head = await findHead(client, target);
  if (!head) return undefined;
  const parts = await Promise.all(
    ownParts(target, head).map((name) => client.find(Secrets, name, target.namespace)),
  );
  try {
    return parseExact(fromBase64([head, ...parts].map((part) => part?.data?.stash ?? '!').join('')));
  } catch (cause) {
    throw new Error(
      t('Secret {{name}} is damaged, or a Secret that continues it is missing.', { name: nameOf(head) }),
      { cause },
    );
  }
}

/** A user who may not read Secrets has saved none. */
export async function deleteSecret(client: KubeClient, target: PackageIn): Promise<void> {
  const head = await findHead(client, target).catch(ignoring(403));
  if (head) await client.delete(Secrets, head);
  await deleteParts(client, target, head);
}

/** A forged head must not get other Secrets read or deleted. */
const ownParts = ({ packageName }: PackageIn, head: ConfigMap | undefined) =>
  partsOf(head).filter((name) => name.startsWith(intentName(packageName).slice(0, 50)));

async function deleteParts(
  client: KubeClient,
  target: PackageIn,
  head: ConfigMap | undefined,
): Promise<void> {
  for (const name of ownParts(target, head))
    await client.delete(Secrets, { metadata: { name, namespace: target.namespace } });
}
