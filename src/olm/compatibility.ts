import coerce from 'semver/functions/coerce.js';
import compare from 'semver/functions/compare.js';
import type { KubeObject, Labels } from '../kube/objects';
import { textAt } from '../text/json';
import { PROPERTIES, valuesIn } from './csv';

const MAX_OPENSHIFT = 'olm.maxOpenShiftVersion';

/** Bundles write it as text or as a number, in `olm.properties` or as a property of their own. */
export function maxOpenShiftVersion({ annotations = {} }: { annotations?: Labels }): string | undefined {
  const listed = `{"properties":${annotations['olm.properties'] ?? '[]'}}`;
  const [value] = [...valuesIn(annotations[PROPERTIES], MAX_OPENSHIFT), ...valuesIn(listed, MAX_OPENSHIFT)];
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

/** One minor version, in both numberings. */
export interface UpgradeTarget {
  openShift: string;
  kubernetes: string;
}

// OpenShift 4.3 ran Kubernetes 1.16, and each has since gone up by one.
const MINORS_APART = 13;

export function upgradeTarget(text: string): UpgradeTarget | undefined {
  const [, major, minor] = /^v?([14])\.(\d{1,2})(\.\S*)?$/.exec(text.trim()) ?? [];
  const kubernetes = Number(minor) + (major === '4' ? MINORS_APART : 0);
  return kubernetes >= 16
    ? { openShift: `4.${kubernetes - MINORS_APART}`, kubernetes: `1.${kubernetes}` }
    : undefined;
}

// From Kubernetes' deprecation guide: the release in which each stopped being served.
const REMOVED_IN: Record<string, string[]> = {
  '1.22': [
    'apiextensions.k8s.io/v1beta1',
    'admissionregistration.k8s.io/v1beta1',
    'rbac.authorization.k8s.io/v1beta1',
    'scheduling.k8s.io/v1beta1',
    'extensions/v1beta1',
    'networking.k8s.io/v1beta1 Ingress',
  ],
  '1.25': [
    'batch/v1beta1',
    'policy/v1beta1',
    'discovery.k8s.io/v1beta1',
    'events.k8s.io/v1beta1',
    'autoscaling/v2beta1',
    'node.k8s.io/v1beta1',
  ],
  '1.26': ['autoscaling/v2beta2', 'flowcontrol.apiserver.k8s.io/v1beta1'],
  '1.27': ['storage.k8s.io/v1beta1 CSIStorageCapacity'],
  '1.29': ['flowcontrol.apiserver.k8s.io/v1beta2'],
  '1.32': ['flowcontrol.apiserver.k8s.io/v1beta3'],
};

export const isRemovedBy = (kubernetes: string, apiVersion: string, kind: string): boolean =>
  Object.entries(REMOVED_IN).some(
    ([release, apis]) =>
      (compareMinors(release, kubernetes) ?? 1) <= 0 &&
      (apis.includes(apiVersion) || apis.includes(`${apiVersion} ${kind}`)),
  );
