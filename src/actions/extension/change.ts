import { offersOfExtension } from '../../catalog/offerOf.ts';
import { gitOpsConcern } from '../../engine/gitOps.ts';
import { merging, refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { ExtensionSettings, RequestOf } from '../../engine/request.ts';
import { nameOf } from '../../kube/objects.ts';
import { nextChoices, outlookOf } from '../../olm/v1/resolve.ts';
import { ClusterExtensions, packageOfExtension, type ClusterExtension } from '../../olm/v1/types.ts';
import { note, refusal, stop } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';
import { awaitExtensionStep, obstacleConcerns, rangeConcerns } from './install.ts';

export const extensionSettingsOf = ({ spec }: ClusterExtension): ExtensionSettings => ({
  channels: spec.source.catalog?.channels ?? [],
  version: spec.source.catalog?.version ?? '',
});

/** A change of channels or range, with each upgrade that it sets off. Without its catalog, that cannot be told. */
export async function draftExtensionChange(
  context: Context,
  request: RequestOf<'change-extension'>,
): Promise<Draft> {
  const extension = await context.client.find(ClusterExtensions, request.name);
  if (!extension) return refused('not-installed', t('It has been deleted.'));
  const offers = await offersOfExtension(context, extension).catch(() => []);
  const { merged, clashes, concerns: conflicts } = merging(request, extensionSettingsOf(extension));
  const { channels, version } = merged;
  const source = {
    packageName: packageOfExtension(extension),
    ...extension.spec.source.catalog,
    channels,
    version: version || undefined,
  };
  const installed = extension.status?.install?.bundle;
  const fits = nextChoices(offers, source).length > 0;
  const { ahead, last } = outlookOf(offers, source, installed);
  const patch = {
    spec: {
      source: { catalog: { channels: channels.length > 0 ? channels : null, version: version || null } },
    },
  };
  const stranded = fits &&
    last.length === 0 && [
      refusal(
        'no-upgrade-path',
        t(
          'Nothing that fits leads on from {{installed}}. Upgrade in steps, through a range that includes the next version.',
          { installed: installed?.name },
        ),
      ),
    ];
  return {
    clashes,
    holds: [{ namespace: extension.spec.namespace, packageName: source.packageName }],
    steps: [
      {
        name: 'extension',
        title: t('Change the ClusterExtension'),
        do: 'patch',
        kind: ClusterExtensions,
        object: extension,
        patch,
      },
      awaitExtensionStep(nameOf(extension)),
    ],
    concerns: [
      ...conflicts,
      ...rangeConcerns(source, offers.length === 0 || fits),
      ...(stranded || []),
      ...(last.length > 1
        ? [
            stop(
              'catalog-ambiguous',
              t(
                'OLM v1 cannot choose between the catalogs {{catalogs}}, which have the same priority. Select one, or give one a higher priority.',
                { catalogs: listOf(last.map(({ catalog }) => catalog)) },
              ),
            ),
          ]
        : []),
      ...ahead.flatMap((bundle) => obstacleConcerns(bundle, extension.spec.config !== undefined)),
      ...(ahead.length > 0
        ? [
            note(
              'upgrade-follows',
              t('It goes to {{versions}} at once, with no approval.', {
                versions: ahead.map((bundle) => bundle.version).join(' → '),
              }),
            ),
          ]
        : []),
      ...(offers.length > 0
        ? []
        : [stop('unchecked', t('Its catalog cannot be read, so which upgrades follow is not known.'))]),
      ...gitOpsConcern(extension, patch),
    ],
  };
}
