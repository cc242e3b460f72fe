import type { ActionRequest } from '../../engine/request.ts';
import { reportReview } from '../dialogue.ts';
import { runAction, type ActionOptions, type Hooks } from '../runAction.ts';

/** A command that needs no more than the operator's name. */
function onOperator(requestOf: (namespace: string, name: string) => ActionRequest, hooks?: Hooks) {
  return (options: ActionOptions, name: string): Promise<void> =>
    runAction(options, name, () => requestOf(options.namespace, name), hooks);
}

export const approve = onOperator((namespace, name) => ({ action: 'approve', namespace, name }), {
  present({ review }) {
    if (review) reportReview({ ...review, concerns: [] });
    return { operators: review?.operators };
  },
});

export const reinstall = onOperator((namespace, name) => ({ action: 'reinstall', namespace, name }));
export const resume = onOperator((namespace, packageName) => ({ action: 'resume', namespace, packageName }));
export const undo = onOperator((namespace, packageName) => ({ action: 'undo', namespace, packageName }));
export const discard = onOperator((namespace, packageName) => ({
  action: 'discard',
  namespace,
  packageName,
}));
