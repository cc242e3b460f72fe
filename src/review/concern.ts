export const CONCERN_CODES = [
  'already-installed',
  'api-conflict',
  'api-missing',
  'blocks-resolution',
  'bundle-unsupported',
  'busy',
  'cannot-resume',
  'cannot-undo',
  'catalog-ambiguous',
  'catalog-not-visible',
  'catalog-unreachable',
  'cause-remains',
  'conflict',
  'console-plugin',
  'conversion-webhook',
  'crd-downgrade',
  'deletes-crds',
  'dependents',
  'deprecated',
  'duplicate-subscription',
  'exists',
  'forbidden',
  'gitops',
  'gone',
  'gone-for-good',
  'immutable-field',
  'invalid-request',
  'kept-objects',
  'kubernetes-too-old',
  'leaves',
  'loses-settings',
  'may-be-running',
  'namespace-blocked',
  'namespace-template',
  'neighbour-change',
  'no-gate',
  'no-upgrade-path',
  'not-approvable',
  'not-installed',
  'nothing-waits',
  'olm-down',
  'operator-down',
  'operator-group',
  'other-source',
  'other-version',
  'overrides-operator',
  'own-removal',
  'owned-data',
  'privileged-namespace',
  'releases-upgrades',
  'resumes',
  'schema-too-strict',
  'secret-missing',
  'service-account',
  'shared-crd',
  'shared-group',
  'stored-version-removed',
  'strips-finalizer',
  'sweeping-rights',
  'token-auth',
  'unapproved',
  'unchecked',
  'unfinished',
  'uninstall-message',
  'unnamed-operator',
  'unsupported-mode',
  'upgrade-follows',
  'upgrade-running',
  'version-not-found',
  'widens-permissions',
  'wider-permissions',
  'would-overwrite',
] as const;

export type ConcernCode = (typeof CONCERN_CODES)[number];

/**
 * Something to know before a write. A `stop` holds the action until the user accepts that very code,
 * and nothing gets past a `refusal`.
 */
export interface Concern {
  code: ConcernCode;
  level: 'refusal' | 'stop' | 'note';
  message: string;
  /** What to commit instead, when Git manages the object. */
  forGit?: string;
}

export const refusal = (code: ConcernCode, message: string): Concern => ({ code, level: 'refusal', message });
export const stop = (code: ConcernCode, message: string): Concern => ({ code, level: 'stop', message });
export const note = (code: ConcernCode, message: string): Concern => ({ code, level: 'note', message });

export const unaccepted = (concerns: Concern[], accepted: string[]): Concern[] =>
  concerns.filter(({ code, level }) => level === 'refusal' || (level === 'stop' && !accepted.includes(code)));
