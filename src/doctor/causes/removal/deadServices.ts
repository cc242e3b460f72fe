import { ApiServices, Namespaces, Services, WEBHOOK_KINDS, type Kind } from '../../../kube/kinds.ts';
import {
  conditionOf,
  nameOf,
  type Crd,
  type KubeObject,
  type ServiceReference,
} from '../../../kube/objects.ts';
import { Csvs, PACKAGE_API } from '../../../olm/kinds.ts';
import { stop } from '../../../review/concern.ts';
import { objectId } from '../../../review/evidence.ts';
import { distinct } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, operatorKey, quote, quoteCondition, type Finding } from '../../finding.ts';
import { deleting, type Repair } from '../../repair.ts';

function isGone(exam: Examination, { namespace, name }: ServiceReference): boolean {
  const services = exam.objects({ kind: Services, namespace, view: 'metadata' });
  return services
    ? !services.some((service) => nameOf(service) === name)
    : exam.exists(Namespaces, namespace) === false;
}

/** While the CSV that owns it exists, OLM puts the Service back, or that operator has a finding of its own. */
function isLeftBehind(
  exam: Examination,
  { metadata: { labels = {} } }: KubeObject,
  service: ServiceReference | undefined,
): service is ServiceReference {
  if (!service || service.namespace !== (exam.scope.namespace ?? service.namespace)) return false;
  return !exam.snapshot.get(Csvs, labels['olm.owner'], labels['olm.owner.namespace']);
}

const removing = (kind: Kind, object: KubeObject): Repair => ({
  action: 'edit',
  title: t('Delete {{names}}', { names: objectId(object) }),
  risk: stop(
    'gone-for-good',
    t(
      'Do this only if its Service is not coming back. What it checked or served is then neither checked nor served.',
    ),
  ),
  edits: deleting(kind, object),
});

export function deadWebhooks(exam: Examination): Finding[] {
  return WEBHOOK_KINDS.flatMap((kind) =>
    (exam.objects({ kind }) ?? []).flatMap((configuration) => {
      const { webhooks = [] } = configuration;
      const dead = webhooks.flatMap((hook) => {
        const { service } = hook.clientConfig ?? {};
        return isLeftBehind(exam, configuration, service) && isGone(exam, service)
          ? [{ ...hook, service }]
          : [];
      });
      if (dead.length === 0) return [];
      const blocking = dead.filter(({ failurePolicy }) => failurePolicy !== 'Ignore');
      const resources = distinct(
        blocking.flatMap(({ rules = [] }) => rules.flatMap((rule) => rule.resources ?? [])),
      );
      return finding('dead-webhook', configuration, {
        severity: blocking.length > 0 ? 'error' : 'warning',
        message: sentences(
          t('Webhook {{names}} calls Service {{services}}, which does not exist.', {
            names: someOf(
              dead.map(({ name }) => name),
              3,
            ),
            services: listOf(distinct(dead.map(({ service }) => operatorKey(service)))),
          }),
          resources.length > 0 && t('Writes to {{resources}} fail.', { resources: someOf(resources, 5) }),
        ),
        remedy: t('Install its operator again, or delete the webhook if that is gone for good.'),
        evidence: dead.flatMap(({ name, service }) =>
          quote(configuration, `${name}, clientConfig.service`, operatorKey(service)),
        ),
        repairs: dead.length === webhooks.length ? [removing(kind, configuration)] : [],
      });
    }),
  );
}

export function deadApiServices(exam: Examination): Finding[] {
  return (exam.objects({ kind: ApiServices }) ?? []).flatMap((api) => {
    const [service, available] = [api.spec?.service, conditionOf(api, 'Available')];
    if (nameOf(api) === PACKAGE_API || available?.status !== 'False' || !isLeftBehind(exam, api, service))
      return [];
    const gone = available.reason === 'ServiceNotFound' || isGone(exam, service);
    return finding('dead-api-service', api, {
      severity: gone ? 'error' : 'warning',
      message: gone
        ? t(
            'APIService {{name}} points at Service {{service}}, which does not exist. Discovery fails, and no namespace can finish being deleted.',
            { name: nameOf(api), service: operatorKey(service) },
          )
        : t(
            'APIService {{name}} does not answer through Service {{service}}. Discovery fails, and no namespace can finish being deleted.',
            { name: nameOf(api), service: operatorKey(service) },
          ),
      remedy: t('Bring back what serves it, or delete the APIService if that is gone for good.'),
      evidence: quoteCondition(api, 'Available'),
      repairs: gone ? [removing(ApiServices, api)] : [],
    });
  });
}

/** Never repaired here: stored objects may need the converter. */
export function deadConverter(exam: Examination, { crd }: { crd: Crd }): Finding[] {
  const { strategy, webhook } = crd.spec?.conversion ?? {};
  const service = strategy === 'Webhook' ? webhook?.clientConfig?.service : undefined;
  if (!service || !isGone(exam, service)) return [];
  return [
    finding('dead-webhook', crd, {
      message: t(
        'CRD {{name}} converts its objects through Service {{service}}, which does not exist, so reading them in another version fails.',
        { name: nameOf(crd), service: operatorKey(service) },
      ),
      remedy: t('Install its operator again to get the converter back. Keep the CRD.'),
      evidence: quote(crd, 'spec.conversion', operatorKey(service)),
    }),
  ];
}
