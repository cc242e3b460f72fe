import type { ContainerStatus, Pod } from '../../../kube/objects.ts';
import { lastWords, logLines, type LogLine } from '../../../olm/status/log.ts';
import { lastExit } from '../../../olm/status/podTrouble.ts';
import { t } from '../../../text/translate.ts';
import { denialsIn, missingKindIn, type Denial } from '../../denials.ts';
import type { Examination } from '../../examination.ts';
import { quote, type Quote } from '../../finding.ts';

/** What a container's log shows to be wrong. */
export interface LogCause {
  evidence: Quote[];
  denials: Denial[];
  missingKind?: ReturnType<typeof missingKindIn>;
}

// Controllers end like this after a watch has failed, and the reason stands further up.
export const FOLLOWS_FROM_EARLIER =
  /cache|sync|timed out|timeout|deadline|leader|context canceled|shutting down|stopping/i;
// A refused watch or lock stops a controller. Other refusals may only be its probing for an optional feature.
export const STOPS_A_CONTROLLER = /failed to (watch|list)|reflector\.go|resource lock|if kind is a CRD/i;
export const IS_AN_ERROR = /fatal|panic:|error|exception/i;
const RECENT_SECONDS = 300;

function causeIn(pod: Pod, container: string, lines: LogLine[]): LogCause | undefined {
  const last = lines.findLast(({ text }) => denialsIn(text).length > 0 || missingKindIn(text));
  if (!last) return undefined;
  const missingKind = denialsIn(last.text).length > 0 ? undefined : missingKindIn(last.text);
  const denials = missingKind ? [] : lines.flatMap(({ text }) => denialsIn(text));
  return {
    evidence: quote(pod, t('log of {{container}}', { container }), last.text),
    denials: [...new Map(denials.map((denial) => [denial.text, denial])).values()],
    missingKind,
  };
}

/** The run that ended last: its log if that can be read, else what the kubelet kept of it. */
export function crashLog(exam: Examination, pod: Pod, container: ContainerStatus): string {
  const log = exam.log(pod, container.name, container.state?.terminated === undefined) ?? '';
  const kept = lastExit(container)?.message ?? '';
  // The kubelet answers with this, and status 200, once it has thrown the log away.
  return log.trim() && !log.startsWith('unable to retrieve container logs') ? log : kept;
}

export function causeOfCrash(pod: Pod, container: string, log: string): LogCause | undefined {
  const lines = logLines(log);
  const words = lastWords(lines);
  const explainsItself =
    words &&
    !FOLLOWS_FROM_EARLIER.test(words.text) &&
    !causeIn(pod, container, [words]) &&
    IS_AN_ERROR.test(words.text);
  return explainsItself ? undefined : causeIn(pod, container, lines);
}

/** What keeps a container that does not crash from doing its work. */
export function causeWhileRunning(exam: Examination, pod: Pod): LogCause | undefined {
  for (const { name, state } of pod.status?.containerStatuses ?? []) {
    const log = state?.running && exam.log(pod, name, false, true);
    const recent = logLines(log ?? '').filter(({ time }) => exam.secondsSince(time) < RECENT_SECONDS);
    const refusals = recent.filter(({ text }) => denialsIn(text).length > 0);
    const telling =
      refusals.length > 2 ? refusals : recent.filter(({ text }) => STOPS_A_CONTROLLER.test(text));
    const cause = causeIn(pod, name, telling);
    if (cause) return cause;
  }
  return undefined;
}
