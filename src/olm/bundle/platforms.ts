import type { Labels } from '../../kube/objects.ts';

/** What OLM's package server states for a bundle that says nothing. */
export const USUAL_PLATFORMS = ['arch.amd64', 'os.linux'];

export const platformsOf = (labels: Labels = {}): string[] =>
  Object.entries(labels)
    .flatMap(([key, value]) =>
      value === 'supported' ? (/^operatorframework\.io\/((?:arch|os)\..+)$/.exec(key)?.[1] ?? []) : [],
    )
    .sort();

/** Some node has an architecture of the package's, and some node a system. What is not stated restricts nothing. */
export function runsOn(platforms: string[], ofNodes: string[]): boolean {
  return ['arch.', 'os.'].every((prefix) => {
    const [wanted = [], present = []] = [platforms, ofNodes].map((all) =>
      all.filter((platform) => platform.startsWith(prefix)),
    );
    return (
      wanted.length === 0 || present.length === 0 || wanted.some((platform) => present.includes(platform))
    );
  });
}
