import { Catalogs } from '../../../src/catalog/catalogs.ts';
import { execute, propose } from '../../../src/actions/propose.ts';
import { type Ending, type Session } from '../../../src/engine/execute.ts';
import type { Proposal } from '../../../src/engine/proposal.ts';
import type { ActionRequest } from '../../../src/engine/request.ts';
import { LEAVE, type RunEvent } from '../../../src/engine/run.ts';
import { KubeClient } from '../../../src/kube/client.ts';
import { CollectionStore } from '../../../src/kube/collectionStore.ts';
import { watchOver } from '../../../src/kube/watch.ts';
import { parseCall, type Call, type User } from '../cluster/api.ts';
import { MINUTE } from '../cluster/clock.ts';
import type { Stage } from './stage.ts';

/** Stands between a tab and the cluster while an action runs. `write` counts from 1, and is 0 for a read. */
export type Fault = (
  send: () => Promise<Response>,
  request: { call: Call; write: number; tab: Tab; signal?: AbortSignal },
) => Promise<Response>;

export type Outcome = (Ending | { state: 'refused'; codes: string[] }) & { proposal: Proposal };

export interface Manner extends Partial<Session> {
  /** Runs while the user reads the first proposal. */
  atPrompt?: (proposal: Proposal) => Promise<unknown>;
  /** The stops that this user does not accept. They accept every other. */
  declines?: string[];
  /** Closes the page as this step begins. */
  leavesAt?: string;
}

export const codesOf = ({ concerns }: Pick<Proposal, 'concerns'>, level: string): string[] =>
  concerns.filter((concern) => concern.level === level).map(({ code }) => code);

const objectionsTo = (asked: Pick<Proposal, 'concerns'>, declines: string[]) => [
  ...codesOf(asked, 'refusal'),
  ...codesOf(asked, 'stop').filter((code) => declines.includes(code)),
];

/** A page or a command, and the person in front of it. */
export class Tab {
  readonly name: string;
  readonly cluster;
  readonly calls: (Call & { at: number })[] = [];
  readonly events: RunEvent[] = [];
  readonly shown: Proposal[] = [];
  writes = 0;
  private readonly stage: Stage;
  private readonly stop = new AbortController();
  private isRunning = false;

  constructor(stage: Stage, name = `tab ${stage.tabs.size + 1}`, fault?: Fault, may?: User['may']) {
    this.stage = stage;
    this.name = name;
    stage.tabs.add(name);
    const transport = stage.connect({ actor: name, may });
    const client = new KubeClient((path, request) => {
      const [call, send] = [parseCall(path, request), () => transport(path, request)];
      if (!this.isRunning) return send();
      this.calls.push({ ...call, at: Date.now() });
      const write = call.isWrite ? ++this.writes : 0;
      return fault ? fault(send, { call, write, tab: this, signal: request?.signal }) : send();
    });
    const catalogs = new Catalogs().readerFor(client);
    this.cluster = { client, store: new CollectionStore(watchOver(client)), catalogs };
  }

  cancel = (reason?: unknown): void => this.stop.abort(reason);

  // Through JSON, since a request must be plain data.
  propose = (request: ActionRequest) => propose(this.cluster, JSON.parse(JSON.stringify(request)));

  /** Executes a proposal as it is. */
  async execute(proposal: Proposal, { declines = [], leavesAt, ...session }: Manner = {}): Promise<Ending> {
    this.isRunning = true;
    try {
      return await execute(this.cluster, proposal, {
        ...{ where: 'page', signal: this.stop.signal, timeoutMs: 10 * MINUTE },
        emit: (event) => {
          this.events.push(event);
          if (event.type === 'step' && event.step.name === leavesAt) this.cancel(LEAVE);
        },
        decide: async (question) => objectionsTo(question, declines).length === 0,
        confirm: async (rest) => this.agrees(rest, declines),
        ...session,
      });
    } finally {
      this.isRunning = false;
      this.cluster.store.close();
    }
  }

  /** Proposes, agrees and executes, and agrees again whenever the engine says that the cluster has changed. */
  async run(request: ActionRequest, { atPrompt, ...manner }: Manner = {}): Promise<Outcome> {
    const { declines = [] } = manner;
    let proposal = await this.propose(request);
    for (let round = 0; round < 4; round++) {
      if (!this.agrees(proposal, declines))
        return { state: 'refused', codes: objectionsTo(proposal, declines), proposal };
      if (round === 0) await atPrompt?.(proposal);
      const ending = await this.execute(proposal, manner);
      if (ending.state !== 'changed') return { ...ending, proposal };
      ({ proposal } = ending);
    }
    throw new Error('The engine keeps saying that the cluster has changed.');
  }

  private agrees(proposal: Proposal, declines: string[]): boolean {
    const consent = { proposal, number: ++this.stage.proposals, at: Date.now() };
    this.shown.push(proposal);
    if (objectionsTo(proposal, declines).length > 0) return false;
    this.stage.consents.push(consent);
    return true;
  }
}

/** Runs a request in a new tab. */
export const run = (stage: Stage, request: ActionRequest, manner?: Manner): Promise<Outcome> =>
  new Tab(stage).run(request, manner);

/** What a person would read of an outcome, for a failed assertion. */
export const told = (outcome: Outcome): string =>
  outcome.state === 'refused'
    ? outcome.proposal.concerns.map(({ message }) => message).join(' ')
    : [outcome.error, outcome.left].filter(Boolean).join(' ');

export async function succeed(stage: Stage, request: ActionRequest, manner?: Manner): Promise<Outcome> {
  const outcome = await run(stage, request, manner);
  if (outcome.state !== 'done') throw new Error(`${request.action} ended ${outcome.state}: ${told(outcome)}`);
  return outcome;
}
