import { nameOf } from '../../kube/objects.ts';
import type { PackageManifest } from '../../olm/types.ts';
import { nextBundle, upgradesAhead } from '../../olm/v1/resolve.ts';
import { ClusterExtensions, packageOfExtension, type ClusterExtension } from '../../olm/v1/types.ts';
import { note, refusal, stop } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { gitOpsConcern } from '../gitOps.ts';
import type { Proposal } from '../plan.ts';
import { awaitExtensionStep, obstacleConcerns, rangeConcerns } from './install.ts';

export interface ExtensionChange {
  channels: string[];
  version: string;
}

/** A change of channels or range, with each upgrade that it sets off. Without the manifest, that cannot be told. */
export function proposeExtensionChange(
  extension: ClusterExtension,
  manifest: PackageManifest | undefined,
  { channels, version }: ExtensionChange,
): Proposal {
  const source = {
    packageName: packageOfExtension(extension),
    ...extension.spec.source.catalog,
    channels,
    version: version || undefined,
  };
  const installed = extension.status?.install?.bundle;
  const first = manifest && nextBundle(manifest, source);
  const ahead = manifest && (installed ? upgradesAhead(manifest, source, installed) : first && [first]);
  const patch = {
    spec: {
      source: { catalog: { channels: channels.length > 0 ? channels : null, version: version || null } },
    },
  };
  const stranded = first &&
    !ahead && [
      refusal(
        'no-upgrade-path',
        t(
          'Nothing that fits leads on from {{installed}}. Upgrade in steps, through a range that includes the next version.',
          { installed: installed?.name },
        ),
      ),
    ];
  return {
    plan: {
      steps: [
        {
          name: 'extension',
          title: t('Change the ClusterExtension'),
          do: 'patch',
          kind: ClusterExtensions,
          object: extension,
          patch,
          ifUnchanged: true,
        },
        awaitExtensionStep(nameOf(extension)),
      ],
    },
    concerns: [
      ...rangeConcerns(source, !manifest || first !== undefined),
      ...(stranded || []),
      ...(ahead ?? []).flatMap((bundle) => obstacleConcerns(bundle, extension.spec.config !== undefined)),
      ...(ahead?.length
        ? [
            note(
              'upgrade-follows',
              t('It goes to {{versions}} at once, with no approval.', {
                versions: ahead.map((bundle) => bundle.version).join(' → '),
              }),
            ),
          ]
        : []),
      ...(manifest
        ? []
        : [stop('unchecked', t('Its catalog cannot be read, so which upgrades follow is not known.'))]),
      ...gitOpsConcern(extension, patch),
    ],
  };
}
