export interface Setup {
  report: (line: string) => void;
  signal: AbortSignal;
}
