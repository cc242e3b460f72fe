import { proposeApproval } from '../actions/proposeApproval.ts';
import { reportReview } from './dialogue.ts';
import { runAction, type ActionOptions } from './runAction.ts';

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
