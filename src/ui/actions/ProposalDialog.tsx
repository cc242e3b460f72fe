import type { ComponentProps } from 'react';
import type { Proposal } from '../../actions/plan.ts';
import type { KubeClient } from '../../kube/client.ts';
import { ActionDialog } from './ActionDialog.tsx';
import { useOnce } from './useOnce.ts';

type Props = Omit<ComponentProps<typeof ActionDialog>, 'proposal' | 'error'> & {
  propose: (client: KubeClient) => Promise<Proposal>;
};

/** An action whose proposal is worked out once, when the dialog opens. */
export function ProposalDialog({ propose, ...props }: Props) {
  const { data, error } = useOnce(propose);
  return <ActionDialog {...props} proposal={data} error={error} />;
}
