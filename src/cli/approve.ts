import { proposeApproval } from '../actions/proposeApproval';
import { reportReview } from './dialogue';
import { runAction, type ActionOptions } from './runAction';

export async function approve(options: ActionOptions, packageName: string): Promise<void> {
  await runAction(options, packageName, async (client) => {
    const { review, ...proposal } = await proposeApproval(client, options.namespace, packageName);
    if (review) reportReview({ ...review, concerns: [] });
    return {
      ...proposal,
      stepNames: ['approval', 'upgrades', 'readiness'],
      preview: { lines: [], json: { operators: review?.operators } },
    };
  });
}
