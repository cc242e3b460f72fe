import { Jobs, Pods, type Kind } from '../../../kube/kinds.ts';
import {
  byAge,
  containersOf,
  trueCondition,
  type Job,
  type KubeObject,
  type Pod,
  type PodSpec,
} from '../../../kube/objects.ts';
import { groupBy } from '../../../text/groupBy.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { quote } from '../../finding.ts';
import { eventsAbout, quoteEvent, UNPACK_REF } from '../../queries.ts';
import { causeOfPod, causeOfRefusal, type PodCause } from '../running/pods.ts';

export interface Unpack {
  image: string;
  /** Only one that has failed. */
  job?: Job;
  cause?: PodCause;
  /** Unpacking the same bundle again ends in the same way. */
  isFutile?: boolean;
}

export const BUNDLE_TOO_BIG = /bigger than total allowed limit|too large|Too long/;

const RERUNS = 3;
const RERUN_SECONDS = 900;

const bundleIn = (spec: PodSpec | undefined) =>
  containersOf(spec).find(({ name }) => name === 'pull')?.image ?? '';

/** The unpacking that has failed or cannot go on, for each bundle. Nothing on it says which Subscription it is for. */
export function troubledUnpacks(exam: Examination, namespace: string): Unpack[] {
  const read = <T extends KubeObject>(kind: Kind<T>) =>
    (exam.objects({ kind, namespace, labelSelector: UNPACK_REF, view: 'brief' }) ?? [])
      .filter(({ metadata }) => metadata.labels?.[UNPACK_REF])
      .sort(byAge);
  const jobs = groupBy(read(Jobs), (job) => bundleIn(job.spec.template?.spec));
  const pods = groupBy(read(Pods), (pod) => bundleIn(pod.spec));
  return [...new Set([...jobs.keys(), ...pods.keys()])].flatMap((image) =>
    troubleWith(exam, jobs.get(image) ?? [], pods.get(image) ?? []).map((found) => ({ image, ...found })),
  );
}

function troubleWith(exam: Examination, jobs: Job[], pods: Pod[]): Omit<Unpack, 'image'>[] {
  const inPhase = (phase: string) => pods.filter(({ status }) => status?.phase === phase);
  const rerun = causeOfReruns(exam, inPhase('Succeeded'));
  if (rerun) return [{ cause: rerun, isFutile: true }];
  if (jobs.some((job) => trueCondition(job, 'Complete'))) return [];
  const failed = jobs.filter((job) => trueCondition(job, 'Failed'));
  // A Job that is still active may do better with its next pod.
  const ended = failed.length > 0 && failed.length === jobs.length ? inPhase('Failed').slice(-1) : [];
  const podless = pods.length === 0 ? jobs.slice(-1) : [];
  const cause = [
    ...[...inPhase('Pending'), ...ended].map((pod) => causeOfPod(exam, pod)),
    ...podless.map((job) => refusalOf(exam, job)),
  ].find(Boolean);
  if (cause && BUNDLE_TOO_BIG.test(cause.message)) {
    const remedy = t(
      'The bundle does not fit into the ConfigMap that OLM unpacks it to, so a retry cannot help. Choose another version, and report this to its provider.',
    );
    return [{ cause: { ...cause, remedy }, isFutile: true }];
  }
  return [...(cause ? [{ cause }] : []), ...failed.map((job) => ({ job }))];
}

function refusalOf(exam: Examination, job: Job): PodCause | undefined {
  if (!trueCondition(job, 'Failed') && !exam.longAgo(job.metadata.creationTimestamp)) return undefined;
  const event = eventsAbout(exam, job).findLast(({ reason }) => reason === 'FailedCreate');
  return event && causeOfRefusal(t('the unpack Job'), event.message ?? '', quoteEvent(job, event));
}

/** OLM deletes a Job that differs from what it asked for, and leaves its pods behind. */
function causeOfReruns(exam: Examination, succeeded: Pod[]): PodCause | undefined {
  const orphans = succeeded.filter(({ metadata }) => !metadata.ownerReferences?.length);
  const last = orphans.at(-1);
  if (!last || orphans.length < RERUNS || exam.secondsSince(last.metadata.creationTimestamp) > RERUN_SECONDS)
    return undefined;
  return {
    code: 'bundle-unpack-failed',
    message: t(
      'Its unpack Job has succeeded {{times}} times. OLM deletes it and starts again each time, as it does when something changes the Job.',
      { times: succeeded.length },
    ),
    remedy: t(
      "Exempt the Jobs in the catalog's namespace from the mutating webhook or policy that changes them.",
    ),
    evidence: quote(last, 'status.phase', last.status?.phase),
  };
}
