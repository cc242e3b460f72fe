import { t } from '../text/translate.ts';
import type { Installation } from './installation.ts';
import { bySeverity, verdict, type Verdict } from './state.ts';

/** What health needs to know of one of the doctor's findings. */
export interface Cause {
  severity: 'error' | 'warning' | 'info';
  message: string;
  /** It is in the operator's own pods, so it fails an operator that seems to run. */
  inPods: boolean;
  /** The cluster often gets over it unaided. */
  mayPass: boolean;
}

export interface Health extends Verdict, Pick<Installation, 'running' | 'settled'> {
  /** Its cause is known, and waiting will not mend it. */
  definite: boolean;
}

/**
 * The one judge of an installation. `causes` come worst first. Without one, the object that is furthest from
 * ready speaks, so it is ready only if all its objects are.
 */
export function healthOf(
  { progress, version, running, settled }: Installation,
  causes: Cause[] = [],
): Health {
  const cause = causes.find(({ severity }) => severity !== 'info');
  const [behind] = progress.filter(({ state }) => state !== 'ready').sort(bySeverity);
  const { state, message } = judge();
  return { state, message, running, settled, definite: cause?.severity === 'error' && !cause.mayPass };

  function judge(): Verdict {
    if (cause?.severity === 'error') {
      return running && !cause.inPods
        ? verdict('warning', t('It runs, but is held up. {{cause}}', { cause: cause.message }))
        : verdict('failed', cause.message);
    }
    if (cause && behind?.state !== 'failed')
      return verdict(behind?.state === 'approval' ? 'approval' : 'warning', cause.message);
    return behind ?? verdict('ready', t('Version {{version}} is running.', { version }));
  }
}
