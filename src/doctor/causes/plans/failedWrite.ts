import { Deployments } from '../../../kube/kinds.ts';
import { logLines } from '../../../olm/status/log.ts';
import { stop, type Concern } from '../../../review/concern.ts';
import { sentences, t } from '../../../text/translate.ts';
import { denialsIn, missingKindIn } from '../../denials.ts';
import type { Examination } from '../../examination.ts';
import type { Finding } from '../../finding.ts';
import { explainDenials } from '../running/forbidden.ts';

type Explanation = Pick<Finding, 'code' | 'message' | 'remedy'>;

/** Explains why OLM could not write one of a bundle's objects, whether a plan or a CSV says so. */
export function explainFailedWrite(exam: Examination, error: string): Explanation | undefined {
  const [, api, kind] = /GroupVersionKind (\S+), Kind=(\w+) not found/.exec(error) ?? [];
  const unmatched = missingKindIn(error);
  if (kind ?? unmatched ?? error.includes('api-server resource not found')) {
    return {
      code: 'api-missing',
      message: t('The bundle holds a {{kind}} ({{api}}), which this cluster does not serve.', {
        kind: kind ?? unmatched?.kind ?? /installing (\w+)/.exec(error)?.[1],
        api: api ?? unmatched?.where ?? error,
      }),
      remedy: t(
        'Install what provides that API and reinstall. If Kubernetes has removed it, install a newer version of the operator.',
      ),
    };
  }
  const [, crd, version] =
    /risk of data loss updating "?([^":\s]+)"?: new CRD removes version (\S+)/.exec(error) ?? [];
  if (crd) {
    return {
      code: 'stored-version-removed',
      message: t(
        'The new bundle drops version {{version}} of CRD {{crd}}, in which objects may still be stored.',
        { crd, version },
      ),
      remedy: t(
        "Rewrite every object in a storage version that the new CRD keeps, and only then take {{version}} out of the CRD's status.storedVersions. Then reinstall and upgrade again.",
        { version },
      ),
    };
  }
  if (/conversion webhook for|failed calling webhook/.test(error)) {
    return {
      code: 'dead-webhook',
      message: t('A webhook fails while OLM writes the bundle: {{error}}', { error }),
      remedy: t(
        'Get the service behind that webhook running, or remove the webhook if it is gone for good. Then reinstall.',
      ),
    };
  }
  if (/error validating existing CRs|updated validation is too restrictive/.test(error)) {
    return {
      code: 'schema-too-strict',
      message: t("An existing object fails the new bundle's schema: {{error}}", {
        error: error.replace(/^.*?error validating existing CRs against new CRD's schema for /s, ''),
      }),
      remedy: t('Back that object up and edit it to fit; never delete it. Then reinstall and upgrade again.'),
    };
  }
  if (/field is immutable|cannot change roleRef|may not change once set/.test(error)) {
    const [, object = '', name = '', field = error] =
      /\b(\w{1,63})(?:\.\S{1,253})? "([^"]+)" is invalid: \[?([^\s:]+):/.exec(error) ?? [];
    return {
      code: 'immutable-field',
      message: t(
        'The new version changes a field that Kubernetes does not let change: {{object}} {{name}}, {{field}}',
        { object, name, field },
      ),
      remedy:
        object === Deployments.kind
          ? t('Delete that Deployment, if it owns no instances; OLM makes the new one.')
          : t('Unless it is a CRD or holds data, delete that object and reinstall.'),
    };
  }
  if (/pre-existing CRD owners found/.test(error)) {
    return {
      code: 'api-conflict',
      message: t('Another operator here already owns the CRDs of this one: {{error}}', { error }),
      remedy: t('Uninstall one of them, and keep the CRD.'),
    };
  }
  if (/request is too large|Request entity too large|message larger than max/i.test(error)) {
    return {
      code: 'plan-failed',
      message: t('The bundle makes an object too large for etcd to store: {{error}}', { error }),
      remedy: t(
        'A retry cannot help. Choose a smaller version, or a catalog that refers to bundle images instead of holding the bundles.',
      ),
    };
  }
  const denials = denialsIn(
    logLines(error)
      .map(({ text }) => text)
      .join(' '),
  );
  if (denials.length === 0 && !/attempting to grant RBAC permissions/.test(error)) return undefined;
  return {
    code: 'installer-forbidden',
    message: sentences(
      t('The account that OLM installs as lacks rights.'),
      explainDenials(exam, denials)?.message ?? error,
    ),
    remedy: denials.some(({ user }) => user.endsWith(':olm-operator-serviceaccount'))
      ? t("That is OLM's own ServiceAccount. Restore its ClusterRole and binding from OLM's manifests.")
      : t(
          "Give the OperatorGroup's ServiceAccount the right to create all that the bundle holds, and every right that the operator gets. If the plan has failed by then, reinstall.",
        ),
  };
}

export const causeRemains = (): Concern =>
  stop(
    'cause-remains',
    t('This helps only once the cause has been removed. Until then it fails in the same way.'),
  );
