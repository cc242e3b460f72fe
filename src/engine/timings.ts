/** Every wait of the engine, in milliseconds. None of them stands for success, which is always read back. */
export const TIMINGS = {
  /** Between two renewals of an intent. */
  renewal: 15_000,
  /** A check of the hold whose reply took longer is made again. Nobody takes over faster. */
  staleReply: 2000,
  /** Before a request that got no answer is tried again. */
  retry: 1000,
  /** For one request, and for one while cleaning up, when the API server may be what failed. */
  request: 60_000,
  cleanUpRequest: 5000,
  cleanUp: 40_000,
  /** OLM reports passing failures while it catches up with a change. */
  lastingFailure: 20_000,
  /** When a state that has not changed is judged again: just after each of the doctor's own limits of patience. */
  laterOpinions: [35_000, 125_000, 605_000, 905_000],
  /** How long OLM gets to make a plan before the doctor is asked why it has not. */
  firstOpinion: 2000,
  /** A resolution that began while a Subscription was Automatic would approve the next plan by itself. */
  resolution: 5000,
  /** Longer than any one resolution takes, for an OLM that reports nothing. */
  silence: 30_000,
  /** How long OLM gets to show that a channel holds an upgrade after all. */
  optionalPlan: 15_000,
  /** Below the head, a resolution that began behind the gate can still leave a Manual plan after it has opened. */
  nextPlan: 20_000,
  /** From a stale cache, OLM can run a plan once more after it has called it Complete. */
  secondRun: 8000,
  /** OLM can take a minute to look at a namespace again after a repair. */
  cure: 120_000,
  /** For what cannot be watched: discovery and the package server. */
  poll: 1000,
};
