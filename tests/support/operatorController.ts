import { readFileSync } from 'node:fs';
import { headerOf } from '../../src/kube/kinds.ts';
import type { Labels } from '../../src/kube/objects.ts';
import {
  CATALOG_NAME_LABEL,
  ClusterCatalogs,
  type ClusterCatalog,
  type ExtensionSource,
} from '../../src/olm/v1/types.ts';

// Invented questions with real operator-controller's answers. tests/recorded/README.md describes the files.

export const PACKAGE = 'p';

export interface InventedCatalog {
  name: string;
  priority?: number;
  labels?: Labels;
  unavailable?: boolean;
  /** Edges name bundles by version. A catalog without channels lacks the package. */
  channels?: Record<string, { version: string; replaces?: string; skips?: string[]; skipRange?: string }[]>;
  deprecated?: { package?: boolean; channels?: string[]; versions?: string[] };
}

export interface Resolution {
  source: Omit<ExtensionSource, 'packageName'>;
  installed?: { name: string; version: string };
  /** `CATALOG/BUNDLE`, or the error. */
  answer: string;
}

function linesOf(file: string): unknown[] {
  const text = readFileSync(new URL(`../recorded/${file}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
}

/** Each range with the probes that it holds, or with null if it was refused. */
export function recordedRanges(file: 'versionRanges' | 'skipRanges') {
  const [probes, ...rows] = linesOf(file) as [string[], ...[string, string | null][]];
  const ranges = rows.map(([range, marks]) => ({
    range,
    holds: marks === null ? null : probes.filter((_, index) => marks[index] === '1'),
  }));
  return { probes, ranges };
}

export function recordedClusters() {
  const clusters: { catalogs: InventedCatalog[]; resolutions: Resolution[] }[] = [];
  for (const line of linesOf('resolutions') as (InventedCatalog[] | Resolution)[]) {
    if (Array.isArray(line)) clusters.push({ catalogs: line, resolutions: [] });
    else clusters.at(-1)?.resolutions.push(line);
  }
  return clusters;
}

export const clusterCatalogOf = ({
  name,
  priority,
  labels,
  unavailable,
}: InventedCatalog): ClusterCatalog => ({
  ...headerOf(ClusterCatalogs, name),
  metadata: { name, labels: { ...labels, [CATALOG_NAME_LABEL]: name } },
  spec: { source: { type: 'Image' }, priority, availabilityMode: unavailable ? 'Unavailable' : 'Available' },
  status: { conditions: [{ type: 'Serving', status: unavailable ? 'False' : 'True' }] },
});

/** As a file-based catalog. */
export function documentsOf({ name: catalog, channels, deprecated = {} }: InventedCatalog): object[] {
  if (!channels) return [];
  const named = (version: string) => `${PACKAGE}.v${version}`;
  const versions = new Set(Object.values(channels).flatMap((entries) => entries.map((each) => each.version)));
  const references = [
    ...(deprecated.package ? [{ schema: 'olm.package' }] : []),
    ...(deprecated.channels ?? []).map((name) => ({ schema: 'olm.channel', name })),
    ...(deprecated.versions ?? []).map((version) => ({ schema: 'olm.bundle', name: named(version) })),
  ];
  return [
    { schema: 'olm.package', name: PACKAGE, defaultChannel: Object.keys(channels)[0] },
    ...Object.entries(channels).map(([name, entries]) => ({
      schema: 'olm.channel',
      package: PACKAGE,
      name,
      entries: entries.map(({ version, replaces, skips, skipRange }) => ({
        name: named(version),
        replaces: replaces && named(replaces),
        skips: skips?.map(named),
        skipRange,
      })),
    })),
    ...[...versions].map((version) => ({
      schema: 'olm.bundle',
      package: PACKAGE,
      name: named(version),
      image: `${catalog}/${named(version)}`,
      properties: [
        { type: 'olm.package', value: { packageName: PACKAGE, version } },
        { type: 'olm.csv.metadata', value: {} },
      ],
    })),
    {
      schema: 'olm.deprecations',
      package: PACKAGE,
      entries: references.map((reference) => ({ reference, message: 'Deprecated.' })),
    },
  ];
}
