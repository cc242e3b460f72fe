import type { Manifest } from '../kube/objects.ts';
import { GATE, GENERATED_BY } from './gate.ts';

const SET_BY_OTHERS = [
  /^operators\.coreos\.com\//,
  /^olm\.(managed|providedAPIs|operatorgroup\.uid\/.*)$/,
  /^kubernetes\.io\/metadata\.name$/,
  /^kubectl\.kubernetes\.io\/last-applied-configuration$/,
  /^openshift\.io\/sa\.scc\./,
  /^operatorframework\.io\/installed-alongside-/,
];

/** An object as one would write it again: without its status, or what the cluster, OLM or the gate added. */
export function asWritten(object: Manifest): Manifest {
  const own = (map: Record<string, string> = {}) => {
    const kept = Object.entries(map).filter(
      ([key]) => ![GATE, GENERATED_BY].includes(key) && !SET_BY_OTHERS.some((pattern) => pattern.test(key)),
    );
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };
  const { apiVersion, kind, metadata, ...rest } = object;
  const { name, namespace, labels, annotations } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: own(labels), annotations: own(annotations) },
    ...rest,
    status: undefined,
  };
}
