import { KubeClient } from '../../kube/client.ts';
import type { Health } from '../../model/health.ts';
import type { InstallationId } from '../../model/installation.ts';
import { readHealth } from '../../observer/examine.ts';
import { t } from '../../text/translate.ts';
import { Hopeless } from '../errors.ts';
import { lastingFor, type Again } from '../run.ts';
import { TIMINGS } from '../timings.ts';

/**
 * Returns a function that reads an installation's health as the pages show it, and gives up once a definite
 * failure has lasted. `matters` can say that a failure is beside the point.
 */
export function healthJudge(id: InstallationId) {
  const hasLasted = lastingFor(TIMINGS.lastingFailure);
  let latest: string | undefined;
  return async (client: KubeClient, again: Again, matters?: (health: Health) => boolean): Promise<Health> => {
    const health = await readHealth(client, id);
    if (!health) throw new Hopeless(t('It has been deleted.'));
    const isFailing = matters ? health.definite && matters(health) : health.definite && !health.settled;
    if (hasLasted(isFailing, again)) throw new Hopeless(health.message);
    // Discovery has no watch, and lags a moment behind a new CRD.
    if (health.message !== latest) again(TIMINGS.poll);
    if (['failed', 'warning', 'unknown'].includes(health.state)) again(TIMINGS.secondOpinion);
    latest = health.message;
    return health;
  };
}
