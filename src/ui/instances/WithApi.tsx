import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { csvOfExtension } from '../../catalog/offerOf.ts';
import { describeApi, type InstanceApi } from '../../instances/describeApi.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import type { Provider } from '../../model/installation.ts';
import { titleOf } from '../../model/package.ts';
import { isCopied } from '../../olm/classic/csv.ts';
import { Csvs } from '../../olm/kinds.ts';
import type { Csv } from '../../olm/types.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Notice } from '../components/PageStates.tsx';
import { useHost, type Host } from '../host.ts';
import { usePaths } from '../paths.ts';

export interface ApiPage {
  api: InstanceApi;
  /** As `plural.group`. */
  name: string;
  provider: Provider;
  trail: [title: string, path: string][];
  /** The list that its instances are in. */
  listPath: string;
}

/** Without it, a form follows the schema alone. */
async function csvOfProvider(host: Host, { csv, extension }: Provider): Promise<Csv | undefined> {
  const [namespace, name] = csv?.split('/') ?? [];
  if (name) return host.client.find(Csvs, name, namespace).catch(ignoring(403));
  const found = extension
    ? await host.client.find(ClusterExtensions, extension).catch(ignoring(403))
    : undefined;
  return found && csvOfExtension(host, found);
}

/** Loads the kind that the URL names, with what its operator says of it. */
export function WithApi({ children }: { children: (page: ApiPage) => ReactNode }) {
  const host = useHost();
  const paths = usePaths();
  const { api: name = '' } = useParams();
  const [params] = useSearchParams();
  const [csv, extension, version] = ['csv', 'extension', 'version'].map(
    (key) => params.get(key) ?? undefined,
  );
  const { data: api, error } = useQuery({
    queryKey: ['instance API', name, csv, extension, version],
    queryFn: () => describeApi(host.client, name, csvOfProvider(host, { csv, extension }), version),
    // A form must not change under the user's hands.
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  if (!api) {
    return error ? (
      <>
        <PageHeader title={name} />
        <Notice title={t('This API cannot be read')} status="danger">
          {error.message}
        </Notice>
      </>
    ) : (
      <Loading />
    );
  }
  const operator = extension
    ? { olm: 'v1' as const, name: extension }
    : api.csv && !isCopied(api.csv)
      ? { namespace: namespaceOf(api.csv), name: nameOf(api.csv) }
      : undefined;
  const listPath = operator ? `${paths.operator(operator)}?tab=instances` : paths.apis;
  const owner = operator ? titleOf(operator.name, api.csv?.spec) : t('Provided APIs');
  return children({
    api,
    name,
    provider: csv ? { csv } : extension ? { extension } : {},
    listPath,
    trail: [
      [t('Installed'), paths.installed],
      [owner, listPath],
    ],
  });
}
