import { Namespaces } from '../../../kube/kinds.ts';
import type { ClusterExtension } from '../../../olm/v1/types.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import type { Code, Finding } from '../../finding.ts';
import { explainFailedWrite } from '../plans/failedWrite.ts';
import { pullRemedy } from '../running/podRemedies.ts';

type Explanation = Pick<Finding, 'code' | 'message' | 'remedy'>;

/** What operator-controller's words in the Progressing condition mean. */
export function explainExtensionError(
  exam: Examination,
  extension: ClusterExtension,
  error: string,
): Explanation {
  const { namespace, serviceAccount, source } = extension.spec;
  const { packageName = '', version, channels = [] } = source.catalog ?? {};
  const installed = extension.status?.install?.bundle.name;
  const told = (code: Code, remedy: string) => ({
    code,
    message: t('OLM v1 cannot apply it: {{error}}', { error }),
    remedy,
  });

  if (error.includes('no bundles found for package')) {
    const wanted = sentences(
      version && t('in version {{version}}', { version }),
      channels.length > 0 && t('in channel {{channels}}', { channels: listOf(channels) }),
    );
    if (installed) {
      return {
        code: 'no-upgrade-path',
        message: t('No bundle of {{packageName}} {{wanted}} is {{installed}}, or leads on from it.', {
          packageName,
          wanted,
          installed,
        }),
        remedy: t(
          'Check that its catalog still has the package, and widen the range so that it can upgrade in steps.',
        ),
      };
    }
    return {
      code: version ? 'version-not-found' : channels.length > 0 ? 'channel-not-found' : 'package-not-found',
      message: t('No catalog that it selects has {{what}}.', { what: sentences(packageName, wanted) }),
      remedy: t(
        "Correct the ClusterExtension's package, channels, version or selector. OLM v1 does not say which is wrong.",
      ),
    };
  }
  if (error.includes('in multiple catalogs with the same priority'))
    return told('catalog-ambiguous', t('Select one catalog, or give one a higher priority.'));
  if (/error getting package|error walking catalogs/.test(error))
    return told('catalog-unreachable', t('Check that catalogd runs, and that the catalog is serving.'));
  if (/unsupported bundle|has a dependency declared/.test(error))
    return told(
      'bundle-unsupported',
      t('Choose a version that OLM v1 supports, or install it with classic OLM.'),
    );
  if (/CRD upgrade safety|upgrade safety validation|validating upgrade for CRD/i.test(error)) {
    return told(
      'crd-upgrade-unsafe',
      t(
        'Stay on the installed version, or migrate the objects first. Switching the check off can lose data.',
      ),
    );
  }
  if (
    /cannot be managed by operator-controller|already exists|invalid ownership metadata|collision/i.test(
      error,
    )
  ) {
    return told(
      'api-conflict',
      t(
        'Uninstall what owns that object. OLM v1 adopts nothing, and deleting a CRD deletes all its objects.',
      ),
    );
  }
  if (error.includes(`namespaces "${namespace}" not found`) || exam.exists(Namespaces, namespace) === false) {
    return {
      code: 'namespace-missing',
      message: t('Namespace {{namespace}}, in which it is to run, does not exist.', { namespace }),
      remedy: t('Create the namespace.'),
    };
  }
  if (serviceAccount && /service ?accounts? "[^"]+" not found/i.test(error)) {
    return told(
      'service-account-missing',
      t('Create that ServiceAccount with the rights that the installs need.'),
    );
  }
  if (/pre-authorization failed|is forbidden/.test(error))
    return told('installer-forbidden', t('Give its ServiceAccount the rights that the message names.'));
  if (/error (pulling|copying|resolving|creating image source)|manifest unknown/i.test(error))
    return told('bundle-unpack-failed', pullRemedy(error));
  return (
    explainFailedWrite(exam, error) ?? told('unrecognised', t("operator-controller's log may say more."))
  );
}
