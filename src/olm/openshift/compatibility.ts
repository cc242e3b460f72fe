import coerce from 'semver/functions/coerce.js';
import compare from 'semver/functions/compare.js';
import type { KubeObject, Labels } from '../../kube/objects.ts';
import { textAt } from '../../text/json.ts';
import { PROPERTIES } from '../classic/csv.ts';

// Read from the text, as OLM does: parsed as JSON, an unquoted 4.20 would be 4.2.
const VALUE = '"value"\\s*:\\s*("[^"]*"|[^\\s,}]+)';
const TYPE = '"type"\\s*:\\s*"olm\\.maxOpenShiftVersion"';
const MAX_OPENSHIFT = new RegExp(`${TYPE}\\s*,\\s*${VALUE}|${VALUE}\\s*,\\s*${TYPE}`);

/** Bundles write it as text or as a number, in `olm.properties` or as a property of their own. */
export function maxOpenShiftVersion({ annotations = {} }: { annotations?: Labels }): string | undefined {
  const found = MAX_OPENSHIFT.exec([annotations[PROPERTIES], annotations['olm.properties']].join());
  return (found?.[1] ?? found?.[2])?.replaceAll('"', '');
}

const minorIn = (text: string | undefined) => /\d+(\.\d+)?/.exec(text ?? '')?.[0];

/** Compares major and minor only. Undefined if either is no version. */
export function compareMinors(a: string | undefined, b: string | undefined): number | undefined {
  const [first, second] = [a, b].map((text) => coerce(minorIn(text)));
  return first && second ? compare(first, second) : undefined;
}

/** OpenShift 5.0 is 4.23 by another name. */
export function compareOpenShift(a: string | undefined, b: string | undefined): number | undefined {
  const [first, second] = [a, b].map((text) => (minorIn(text) === '4.23' ? '5.0' : text));
  return compareMinors(first, second);
}

/** OLM holds back every upgrade for a limit that is not just a major and a minor version. */
export const isValidLimit = (max: string): boolean => /^v?\d+(\.\d+(\.0)?)?$/.test(max);

export const allowsOpenShift = (max: string | undefined, version: string): boolean =>
  max === undefined || (isValidLimit(max) && (compareOpenShift(max, version) ?? 0) >= 0);

export const openShiftVersion = (clusterVersion: KubeObject | undefined): string | undefined =>
  textAt(clusterVersion, 'status', 'desired', 'version');

/** One minor version, in both numberings. */
export interface UpgradeTarget {
  openShift: string;
  kubernetes: string;
}

// The Kubernetes minor version of each OpenShift x.0. Both go up by one with each release.
const KUBERNETES_AT = { 1: 0, 4: 13, 5: 36 };

export function upgradeTarget(text: string): UpgradeTarget | undefined {
  const [, major, minor] = /^v?([145])\.(\d{1,2})(\.\S*)?$/.exec(text.trim()) ?? [];
  const kubernetes = Number(minor) + KUBERNETES_AT[Number(major) as keyof typeof KUBERNETES_AT];
  const line = kubernetes < KUBERNETES_AT[5] || (major === '4' && minor === '23') ? 4 : 5;
  return kubernetes >= 16
    ? { openShift: `${line}.${kubernetes - KUBERNETES_AT[line]}`, kubernetes: `1.${kubernetes}` }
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
