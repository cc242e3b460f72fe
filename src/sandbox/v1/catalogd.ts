import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import {
  headerOf,
  namespacedKind,
  Namespaces,
  Pods,
  ServiceAccounts,
  Services,
  type Kind,
} from '../../kube/kinds.ts';
import type { Pod } from '../../kube/objects.ts';
import type { ClusterCatalog } from '../../olm/v1/types.ts';
import type { CatalogFile } from '../catalog/load.ts';
import type { ControlPlane } from '../controlPlane/controlPlane.ts';
import { POD_ADDRESS } from '../controlPlane/podNetwork.ts';
import { podStatus, timestamp } from '../kubelet/podStatus.ts';

const NAMESPACE = 'olmv1-system';
const SERVICE = 'catalogd-service';
const Endpoints = { ...namespacedKind('v1', 'Endpoints'), plural: 'endpoints' };

/** A ClusterCatalog with this image serves the sandbox's catalog. Any other cannot be pulled. */
export const CATALOG_IMAGE = 'registry.example.com/demo/catalog:latest';

async function* jsonLines(files: CatalogFile[]): AsyncGenerator<string> {
  for (const file of files)
    for await (const raw of file.documents()) yield `${JSON.stringify(raw.parse())}\n`;
}

/** Serves `/catalogs/NAME/api/v1/all` behind a Service, as catalogd does. */
export async function startCatalogd(
  { serving, connection: { client } }: ControlPlane,
  files: CatalogFile[],
  signal: AbortSignal,
): Promise<void> {
  const server = createServer(serving, ({ url = '' }, response) => {
    if (/^\/catalogs\/[^/]+\/api\/v1\/all$/.test(url))
      pipeline(jsonLines(files), response.setHeader('content-type', 'application/jsonl'), () => undefined);
    else response.writeHead(404).end();
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, signal }), 'listening');
  const { port } = server.address() as AddressInfo;

  const create = (kind: Kind, rest: object) =>
    client.create(kind, { ...headerOf(kind, SERVICE, NAMESPACE), ...rest });
  await client.create(Namespaces, headerOf(Namespaces, NAMESPACE));
  await create(ServiceAccounts, {});
  const pod = (await create(Pods, {
    spec: {
      serviceAccountName: SERVICE,
      containers: [{ name: 'manager', image: 'registry.example.com/catalogd' }],
    },
  })) as Pod;
  await client.replace(
    Pods,
    { ...pod, status: { ...podStatus(pod, 'running'), ...{ podIP: POD_ADDRESS } } },
    'status',
  );
  await create(Services, { spec: { ports: [{ name: 'https', port: 443 }] } });
  const targetRef = { kind: Pods.kind, namespace: NAMESPACE, name: SERVICE };
  await create(Endpoints, {
    subsets: [{ addresses: [{ ip: POD_ADDRESS, targetRef }], ports: [{ name: 'https', port }] }],
  });
}

export function catalogStatus({ spec, metadata, status }: ClusterCatalog): ClusterCatalog['status'] {
  const condition = (type: string, holds: boolean, reason: string, message = '') => ({
    type,
    status: holds ? 'True' : 'False',
    reason,
    message,
    observedGeneration: metadata.generation,
  });
  const ref = spec.source.image?.ref ?? '';
  if (spec.availabilityMode === 'Unavailable')
    return {
      conditions: [
        condition('Progressing', true, 'Succeeded'),
        condition('Serving', false, 'UserSpecifiedUnavailable'),
      ],
    };
  if (ref !== CATALOG_IMAGE)
    return {
      conditions: [
        condition(
          'Progressing',
          true,
          'Retrying',
          `source catalog content: error creating image source: reading manifest in ${ref}: manifest unknown`,
        ),
      ],
    };
  return {
    conditions: [condition('Progressing', true, 'Succeeded'), condition('Serving', true, 'Available')],
    urls: { base: `https://${SERVICE}.${NAMESPACE}.svc/catalogs/${metadata.name}` },
    resolvedSource: { type: 'Image', image: { ref } },
    lastUnpacked: status?.lastUnpacked ?? timestamp(),
  };
}
