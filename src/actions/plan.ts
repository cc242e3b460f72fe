import { stringify } from 'yaml';
import type { Kind } from '../kube/kinds';
import type { Manifest } from '../kube/objects';

/** One named write. Its check is part of how the runner does that kind of write. */
export interface Step {
  name: string;
  title: string;
  /** `create-only-one` also checks that the object ends up the only one of its kind in its namespace. */
  write: 'create' | 'create-only-one';
  kind: Kind;
  object: Manifest;
}

/** Plain data, so that the preview shows the very writes that run. */
export interface Plan {
  steps: Step[];
}

// Kubernetes reads YAML 1.1, where an unquoted `no` or `on` is a boolean.
export const toYaml = (value: unknown): string =>
  stringify(value, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

export const planAsYaml = ({ steps }: Plan): string =>
  steps.map(({ object }) => toYaml(object)).join('---\n');
