import coerce from 'semver/functions/coerce.js';
import compare from 'semver/functions/compare.js';
import type { KubeObject } from '../kube/objects';
import { textAt } from '../text/json';
import { propertiesOf, valuesIn } from './csv';
import type { Csv } from './types';

const MAX_OPENSHIFT = 'olm.maxOpenShiftVersion';

/** Bundles write it as text or as a number, in `olm.properties` or as a property of their own. */
export function maxOpenShiftVersion(csv: Csv): string | undefined {
  const listed = `{"properties":${csv.metadata.annotations?.['olm.properties'] ?? '[]'}}`;
  const [value] = [...propertiesOf(csv, MAX_OPENSHIFT), ...valuesIn(listed, MAX_OPENSHIFT)];
  return typeof value === 'string' || typeof value === 'number'
    ? String(value).replaceAll('"', '')
    : undefined;
}

/** Compares major and minor only. Undefined if either is no version. */
export function compareMinors(a: string | undefined, b: string | undefined): number | undefined {
  const [first, second] = [a, b].map((text) => coerce(/\d+(\.\d+)?/.exec(text ?? '')?.[0]));
  return first && second ? compare(first, second) : undefined;
}

export const openShiftVersion = (clusterVersion: KubeObject | undefined): string | undefined =>
  textAt(clusterVersion, 'status', 'desired', 'version');
