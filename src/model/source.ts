/** Stands for the namespace of a catalog that has none, in flags, URLs and Requests. No namespace has a dot. */
const CLUSTER_SCOPED = 'olm.v1';

export const spellNamespace = (namespace: string = CLUSTER_SCOPED): string => namespace;

export const parseNamespace = (spelling: string): string | undefined =>
  spelling === CLUSTER_SCOPED ? undefined : spelling;
