import type { KubeClient } from '../../../kube/client.ts';
import type { Health } from '../../../model/health.ts';
import type { InstallationId } from '../../../model/installation.ts';
import { readHealth } from '../../../observer/examine.ts';
import { t } from '../../../text/translate.ts';
import { Hopeless } from '../../errors.ts';
import { lastingFor, type Again } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';

/**
 * Returns a function that reads an installation's health as the pages show it, and gives up once a definite
 * failure has lasted. `matters` can say that a failure is beside the point.
 */
export function healthJudge(id: InstallationId) {
  const hasLasted = lastingFor(TIMINGS.lastingFailure);
  let latest = { message: '', since: 0 };
  return async (client: KubeClient, again: Again, matters?: (health: Health) => boolean): Promise<Health> => {
    const health = await readHealth(client, id);
    if (!health) throw new Hopeless(t('It has been deleted.'));
    const isFailing = matters ? health.definite && matters(health) : health.definite && !health.settled;
    if (hasLasted(isFailing, again)) throw new Hopeless(health.message);
    // Discovery has no watch, and lags a moment behind a new CRD.
    if (health.message !== latest.message) {
      latest = { message: health.message, since: Date.now() };
      again(TIMINGS.poll);
    }
    const lasted = Date.now() - latest.since;
    again((TIMINGS.laterOpinions.find((ms) => ms > lasted) ?? Infinity) - lasted);
    return health;
  };
}
