import { Deployments, Namespaces } from '../kube/kinds.ts';
import { conditionOf, nameOf, namespaceOf, type Conditioned, type KubeObject } from '../kube/objects.ts';
import type { Cause } from '../model/health.ts';
import { installationId, type InstallationId } from '../model/installation.ts';
import type { Operator, OperatorName } from '../olm/classic/operators.ts';
import { Csvs, Subscriptions } from '../olm/kinds.ts';
import type { Csv } from '../olm/types.ts';
import type { Repair } from './repair.ts';

export const SEVERITIES = ['error', 'warning', 'info'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** Each code with its usual severity. Findings of one severity are listed in this order. */
export const CODES = {
  'olm-down': 'error',
  'package-server-down': 'error',
  'catalog-unreachable': 'error',
  'catalog-missing': 'error',
  'package-not-found': 'error',
  'channel-not-found': 'error',
  'version-not-found': 'error',
  'channel-broken': 'error',
  'bundle-withdrawn': 'error',
  'bundle-unsupported': 'error',
  'catalog-ambiguous': 'error',
  'namespace-missing': 'error',
  'dependency-unavailable': 'error',
  'api-conflict': 'error',
  'orphaned-csv': 'error',
  'duplicate-subscription': 'error',
  'no-operator-group': 'error',
  'many-operator-groups': 'error',
  'unsupported-install-mode': 'error',
  'overlapping-groups': 'error',
  'bundle-unpack-failed': 'error',
  'installer-forbidden': 'error',
  'api-missing': 'error',
  'kubernetes-too-old': 'error',
  'schema-too-strict': 'error',
  'stored-version-removed': 'error',
  'immutable-field': 'error',
  'stale-install-plan': 'error',
  'crd-upgrade-unsafe': 'error',
  'plan-failed': 'error',
  'upgrade-stuck': 'error',
  'object-conflict': 'error',
  'csv-missing': 'error',
  'crd-missing': 'error',
  'service-account-missing': 'error',
  'image-pull': 'error',
  'out-of-memory': 'error',
  'rbac-forbidden': 'error',
  'kind-missing': 'error',
  'crash-loop': 'error',
  'pod-cannot-start': 'error',
  'install-loops': 'error',
  'finalizer-stuck': 'error',
  'dead-webhook': 'error',
  'dead-api-service': 'error',
  'namespace-stuck': 'error',
  unrecognised: 'error',
  'would-overwrite': 'warning',
  'crd-downgrade': 'warning',
  'wider-permissions': 'warning',
  'manual-approval-spreads': 'warning',
  'not-upgradeable': 'warning',
  'unfinished-action': 'warning',
  'scaled-to-zero': 'warning',
  'unmanaged-csv': 'warning',
  'no-upgrade-path': 'warning',
  'blocks-cluster-upgrade': 'warning',
  deprecated: 'warning',
  'approval-needed': 'info',
  'gitops-managed': 'info',
  leftovers: 'info',
} as const satisfies Record<string, Severity>;

export type Code = keyof typeof CODES;

/** Errors that the cluster often gets over unaided, as when a node is added or a controller catches up. */
const MAY_PASS: Code[] = [
  'olm-down',
  'package-server-down',
  'catalog-unreachable',
  'pod-cannot-start',
  'install-loops',
  'finalizer-stuck',
  'unrecognised',
];

export interface Subject {
  kind: string;
  /** Empty for what is not namespaced. */
  namespace: string;
  name: string;
}

/** A field, event or log line, word for word. */
export interface Quote {
  source: string;
  text: string;
}

/** One root cause. */
export interface Finding {
  code: Code;
  severity: Severity;
  subject: Subject;
  message: string;
  remedy: string;
  evidence: Quote[];
  /** Every operator that it holds up. */
  affects: InstallationId[];
  /** The likeliest first. */
  repairs: Repair[];
}

export const asCause = ({ code, severity, subject, message }: Finding): Cause => ({
  severity,
  message,
  inPods: subject.kind === Deployments.kind && code !== 'olm-down',
  mayPass: MAY_PASS.includes(code),
});

export const subjectOf = (object: KubeObject): Subject => ({
  kind: object.kind,
  namespace: namespaceOf(object),
  name: nameOf(object),
});

export const describeSubject = ({ kind, namespace, name }: Subject): string =>
  `${kind} ${namespace && kind !== Namespaces.kind ? `${namespace}/` : ''}${name}`;

export const operatorKey = ({ namespace, name }: OperatorName): string => `${namespace}/${name}`;

export const findingId = ({ code, subject }: Finding): string => `${code} ${describeSubject(subject)}`;

/** The object by which an admin knows an operator. */
export const subjectFor = ({ subscription, namespace, name }: Operator): Subject => ({
  kind: subscription ? Subscriptions.kind : Csvs.kind,
  namespace,
  name,
});

type Details = Pick<Finding, 'message' | 'remedy'> &
  Partial<Pick<Finding, 'severity' | 'evidence' | 'affects' | 'repairs'>>;

export function finding(code: Code, about: KubeObject | Subject, details: Details): Finding {
  const { severity = CODES[code], message, remedy, evidence = [], affects = [], repairs = [] } = details;
  const subject = 'metadata' in about ? subjectOf(about) : about;
  return {
    code,
    severity,
    subject,
    message,
    remedy,
    evidence,
    affects: affects.map(installationId),
    repairs,
  };
}

/** Nothing, if there is no text. */
export const quote = (object: KubeObject, field: string, text: string | undefined): Quote[] =>
  text ? [{ source: `${describeSubject(subjectOf(object))}, ${field}`, text }] : [];

export function quoteCondition(object: Conditioned, type: string): Quote[] {
  const { status, reason, message } = conditionOf(object, type) ?? {};
  return quote(object, `${type}=${status ?? ''}`, message || reason);
}

export const quoteCsv = (csv: Csv): Quote[] =>
  quote(csv, csv.status?.reason ?? 'status', csv.status?.message);
