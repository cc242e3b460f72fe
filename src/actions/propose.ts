import type { Ending, Session } from '../engine/execute.ts';
import {
  proposalOf,
  type Cluster,
  type Context,
  type Draft,
  type Drafter,
  type Proposal,
} from '../engine/proposal.ts';
import type { Action, ActionRequest, RequestOf } from '../engine/request.ts';

type Drafters = {
  [Each in Action]: () => Promise<(context: Context, request: RequestOf<Each>) => Promise<Draft>>;
};

// Each loads when it is first asked for, so that a page or a command pays only for its own.
const DRAFTERS: Drafters = {
  install: async () => (await import('./install/propose.ts')).draftInstall,
  approve: async () => (await import('./approve/propose.ts')).draftApproval,
  change: async () => (await import('./change/propose.ts')).draftChange,
  uninstall: async () => (await import('./uninstall/propose.ts')).draftUninstall,
  reinstall: async () => (await import('./reinstall/propose.ts')).draftReinstall,
  restore: async () => (await import('./restore/propose.ts')).draftRestore,
  repair: async () => (await import('./repair/propose.ts')).draftRepair,
  resume: async () => (await import('./unfinished/resume.ts')).draftResume,
  undo: async () => (await import('./unfinished/undo.ts')).draftUndo,
  discard: async () => (await import('./unfinished/discard.ts')).draftDiscard,
  'clear-plans': async () => (await import('./plans/propose.ts')).draftClearing,
  'switch-plugin': async () => (await import('./plugins/propose.ts')).draftPluginSwitch,
  'delete-instance': async () => (await import('./instances/propose.ts')).draftInstanceRemoval,
  'install-extension': async () => (await import('./extension/install.ts')).draftExtension,
  'change-extension': async () => (await import('./extension/change.ts')).draftExtensionChange,
  'add-source': async () => (await import('./sources/propose.ts')).draftNewSource,
  'edit-source': async () => (await import('./sources/propose.ts')).draftSourceEdit,
  'remove-source': async () => (await import('./sources/propose.ts')).draftSourceRemoval,
  'switch-source': async () => (await import('./sources/propose.ts')).draftSourceSwitch,
};

export const ACTIONS = Object.keys(DRAFTERS) as Action[];

const draft: Drafter = async (context, request) =>
  ((await DRAFTERS[request.action]()) as Drafter)(context, request);

/** What would be written and what would go, and what speaks against it. It changes nothing. */
export const propose = (cluster: Cluster, request: ActionRequest): Promise<Proposal> =>
  proposalOf(cluster, draft, request);

/** Runs a proposal that the user has agreed to. */
export async function execute(cluster: Cluster, proposal: Proposal, session: Session): Promise<Ending> {
  return (await import('../engine/execute.ts')).executeWith(cluster, draft, proposal, session);
}
