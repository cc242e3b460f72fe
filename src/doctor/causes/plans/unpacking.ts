import { ConfigMaps, headerOf, Jobs, Pods, type Kind } from '../../../kube/kinds.ts';
import {
  conditionOf,
  containersOf,
  nameOf,
  namespaceOf,
  trueCondition,
  type Job,
  type KubeObject,
  type PodSpec,
} from '../../../kube/objects.ts';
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
import { deleting } from '../../repair.ts';
import { causeOfPod, type PodCause } from '../running/pods.ts';

const UNPACK_REF = 'operatorframework.io/bundle-unpack-ref';

interface Unpack {
  image: string;
  job?: Job;
  cause?: PodCause;
}

/** Unpack Jobs that have failed, or whose pods cannot run. Nothing on them says which Subscription they are for. */
function troubledUnpacks(exam: Examination, namespace: string): Unpack[] {
  const read = <T extends KubeObject>(kind: Kind<T>) =>
    (exam.objects({ kind, namespace, labelSelector: UNPACK_REF, view: 'brief' }) ?? []).filter(
      ({ metadata }) => metadata.labels?.[UNPACK_REF],
    );
  const bundleIn = (spec: PodSpec | undefined) =>
    containersOf(spec).find(({ name }) => name === 'pull')?.image ?? '';
  const jobs = read(Jobs);
  const unpacked = new Set(
    jobs.filter((job) => trueCondition(job, 'Complete')).map((job) => bundleIn(job.spec.template?.spec)),
  );
  return [
    ...read(Pods).flatMap((pod) => {
      const cause = pod.status?.phase === 'Pending' ? causeOfPod(exam, pod) : undefined;
      return cause ? [{ image: bundleIn(pod.spec), cause }] : [];
    }),
    ...jobs
      .filter((job) => trueCondition(job, 'Failed'))
      .map((job) => ({ image: bundleIn(job.spec.template?.spec), job })),
  ].filter(({ image }) => !unpacked.has(image));
}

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

export function failedUnpacking(exam: Examination, { subscribed, namespace }: Neighbourhood): Finding[] {
  const waiting = subscribed.filter(
    (operator) =>
      (complaintOf(operator).length > 0 || trueCondition(operator.subscription, 'BundleUnpacking')) &&
      wantsABundle(exam, operator),
  );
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
        cause?.code === 'image-pull'
          ? cause.remedy
          : t(
              "Check that the bundle's image can be pulled, and that a pod can be scheduled in the catalog's namespace.",
            ),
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
