import {
  ApiServices,
  Deployments,
  Namespaces,
  Services,
  WEBHOOK_KINDS,
  type Kind,
} from '../../../kube/kinds.ts';
import {
  conditionOf,
  nameOf,
  type Crd,
  type KubeObject,
  type ServiceReference,
  type WebhookConfiguration,
} from '../../../kube/objects.ts';
import { deploymentsOf } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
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

/** Webhooks whose Service is an operator's and exists, and that fail all the same. */
export function failingWebhooks(exam: Examination, operators: CheckedOperator[]): Finding[] {
  // OLM names a webhook's Service after its Deployment.
  const servers = new Map<string, { operator: CheckedOperator; deployment: string }>(
    operators.flatMap((operator) =>
      (operator.csv ? deploymentsOf(operator.csv) : []).map(
        ({ name }) =>
          [
            `${operator.namespace}/${name.replaceAll('.', '-')}-service`,
            { operator, deployment: name },
          ] as const,
      ),
    ),
  );
  return WEBHOOK_KINDS.flatMap((kind) =>
    (exam.objects({ kind }) ?? []).flatMap((configuration) => {
      const service = configuration.webhooks?.find(({ failurePolicy }) => failurePolicy !== 'Ignore')
        ?.clientConfig?.service;
      const server = service && servers.get(operatorKey(service));
      return server ? failingWebhook(exam, kind, configuration, server.operator, server.deployment) : [];
    }),
  );
}

function failingWebhook(
  exam: Examination,
  kind: Kind,
  configuration: WebhookConfiguration,
  operator: CheckedOperator,
  name: string,
): Finding[] {
  const { csv, namespace, settled } = operator;
  const { labels = {} } = configuration.metadata;
  const values = { webhook: objectId(configuration), name, owner: labels['olm.owner'] };
  const deployment = exam.snapshot.get(Deployments, name, namespace);
  if (deployment?.spec.replicas === 0) {
    return [
      finding('dead-webhook', configuration, {
        message: t(
          '{{webhook}} calls Deployment {{name}}, which is scaled to zero, so the writes that it checks fail.',
          values,
        ),
        remedy: t('Scale Deployment {{name}} up again.', values),
        evidence: quote(deployment, 'spec.replicas', '0'),
        affects: [operator],
      }),
    ];
  }
  const isFormer =
    labels['olm.owner.kind'] === Csvs.kind &&
    labels['olm.owner.namespace'] === namespace &&
    !exam.snapshot.get(Csvs, values.owner, namespace);
  if (!isFormer || !settled || !exam.longAgo(csv?.status?.lastTransitionTime)) return [];
  return [
    finding('dead-webhook', configuration, {
      message: t(
        '{{webhook}} belongs to {{owner}}, which is gone, and still calls Deployment {{name}}. OLM no longer updates its CA, so the writes that it checks fail once the certificate has changed.',
        values,
      ),
      remedy: t('Delete it. OLM makes the webhooks that the installed version has.'),
      evidence: quote(configuration, 'label olm.owner', values.owner),
      affects: [operator],
      repairs: [
        {
          ...removing(kind, configuration),
          risk: stop('gone-for-good', t('What only this webhook checked is then no longer checked.')),
        },
      ],
    }),
  ];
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
