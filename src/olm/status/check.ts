export const secondsSince = (timestamp: string | undefined, now: number): number =>
  timestamp ? (now - Date.parse(timestamp)) / 1000 : 0;

/** Longer than OLM takes to react to anything. */
export const PATIENCE_SECONDS = 120;
