import { ConfigMaps, headerOf, Jobs } from '../../../kube/kinds.ts';
import { conditionOf, nameOf, namespaceOf, trueCondition, type Job } from '../../../kube/objects.ts';
import { Subscriptions } from '../../../olm/kinds.ts';
import { distinct } from '../../../text/groupBy.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quoteCondition, type Finding, type Quote } from '../../finding.ts';
import {
  followedChannel,
  isUnresolved,
  offerOf,
  type Neighbourhood,
  type Subscribed,
} from '../../neighbourhood.ts';
import { UNPACK_REF } from '../../queries.ts';
import { deleting } from '../../repair.ts';
import { causeRemains, explainFailedWrite } from './failedWrite.ts';
import { troubledUnpacks, type Unpack } from './unpackJobs.ts';

function complaintOf({ subscription, plan }: Subscribed): Quote[] {
  if (trueCondition(subscription, 'BundleUnpackFailed'))
    return quoteCondition(subscription, 'BundleUnpackFailed');
  if (/fail|back-?off|ErrImage/i.test(trueCondition(subscription, 'BundleUnpacking')?.message ?? ''))
    return quoteCondition(subscription, 'BundleUnpacking');
  const installed = plan?.status?.phase === 'Failed' ? conditionOf(plan, 'Installed') : undefined;
  return plan &&
    /bundle unpacking failed|BundleLookupFailed/i.test(
      `${installed?.reason ?? ''} ${installed?.message ?? ''}`,
    )
    ? quoteCondition(plan, 'Installed')
    : [];
}

/** OLM leaves these conditions on Subscriptions that have long had all that their channel holds. */
function wantsABundle(exam: Examination, operator: Subscribed): boolean {
  const { csv, plan, subscription } = operator;
  if (plan?.status?.phase === 'Failed' || isUnresolved(operator)) return true;
  if (!csv || nameOf(csv) !== subscription.status?.currentCSV) return false;
  const offer = offerOf(exam, operator, true);
  return offer
    ? followedChannel(offer, subscription)?.head !== nameOf(csv)
    : trueCondition(subscription, 'BundleUnpackFailed') !== undefined;
}

/** OLM also reports under BundleUnpackFailed that it could not write the plan, when nothing is being unpacked. */
function unwrittenPlan(exam: Examination, waiting: Subscribed[]): Finding | undefined {
  for (const { subscription } of waiting) {
    const { reason, message = '' } = trueCondition(subscription, 'BundleUnpackFailed') ?? {};
    if (reason !== 'EnsureInstallPlanFailed') continue;
    const known = explainFailedWrite(exam, message);
    return finding(known?.code ?? 'unrecognised', subscription, {
      message: sentences(t('OLM cannot write an InstallPlan for this namespace.'), known?.message ?? message),
      remedy: known?.remedy ?? t("Change what the message names; catalog-operator's log may say more."),
      evidence: quoteCondition(subscription, 'BundleUnpackFailed'),
      affects: waiting,
    });
  }
  return undefined;
}

export function failedUnpacking(exam: Examination, { subscribed, namespace }: Neighbourhood): Finding[] {
  const waiting = subscribed.filter(
    (operator) =>
      (complaintOf(operator).length > 0 || trueCondition(operator.subscription, 'BundleUnpacking')) &&
      wantsABundle(exam, operator),
  );
  const unwritten = unwrittenPlan(exam, waiting);
  if (unwritten) return [unwritten];
  const troubled = distinct(waiting.map(({ subscription }) => subscription.spec.sourceNamespace)).flatMap(
    (where) => troubledUnpacks(exam, where),
  );
  const isFor = ({ subscription }: Subscribed, { image }: Unpack) =>
    image.includes(subscription.spec.name.replace(/-operator$/, ''));
  const operator =
    waiting.find((found) => troubled.some((unpack) => isFor(found, unpack))) ??
    waiting.find((found) => complaintOf(found).length > 0);
  if (!operator) return [];
  const own = troubled.filter((unpack) => isFor(operator, unpack));
  const unpacks = own.length > 0 || distinct(troubled.map(({ image }) => image)).length > 1 ? own : troubled;
  const complaint = complaintOf(operator);
  const cause = unpacks.find((unpack) => unpack.cause)?.cause;
  const isFutile = unpacks.some((unpack) => unpack.isFutile);
  const jobs = unpacks.flatMap(({ job }) => job ?? []);
  const configMapOf = (job: Job) =>
    headerOf(ConfigMaps, job.metadata.labels?.[UNPACK_REF] ?? '', namespaceOf(job));
  return [
    finding('bundle-unpack-failed', operator.subscription, {
      message: sentences(
        t('OLM cannot unpack the bundle of {{name}}, and makes no plan for its namespace until it can.', {
          name: operator.subscription.spec.name,
        }),
        cause?.message ??
          sentences(
            unpacks[0] && t('Its image is {{image}}.', { image: unpacks[0].image }),
            complaint[0]?.text,
          ),
      ),
      remedy: sentences(
        cause?.remedy ??
          t(
            "Check that the bundle's image can be pulled, and that a pod can be scheduled in the catalog's namespace.",
          ),
        !isFutile &&
          t('Once the unpack Job has failed, delete it and its ConfigMap, or OLM may reuse the failure.'),
      ),
      evidence: [
        ...complaint,
        ...(cause?.evidence ?? []),
        ...jobs.flatMap((job) => quoteCondition(job, 'Failed')),
      ],
      affects: waiting,
      repairs:
        jobs.length > 0 || (!cause && trueCondition(operator.subscription, 'BundleUnpackFailed'))
          ? [
              {
                action: 'edit',
                title: t('Unpack it again'),
                risk: cause && cause.code !== 'image-pull' ? causeRemains() : undefined,
                edits: [
                  // Only the Job tells which ConfigMap it is, so that goes first.
                  ...deleting(ConfigMaps, ...jobs.map(configMapOf)),
                  ...deleting(Jobs, ...jobs),
                  { do: 'touch', kind: Subscriptions, object: operator.subscription },
                ],
                releases: namespace,
              },
            ]
          : [],
    }),
  ];
}
