import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Manifest } from '../kube/objects.ts';
import type { Operator, OperatorName } from '../olm/classic/operators.ts';
import type { Concern } from '../review/concern.ts';
import { t } from '../text/translate.ts';

/** One write, on an object as the doctor saw it. */
export type Edit =
  | { do: 'create'; kind: Kind; object: Manifest }
  | { do: 'patch'; kind: Kind; object: KubeObject; patch: object }
  | { do: 'delete'; kind: Kind; object: KubeObject }
  /** Changes nothing, but makes OLM look at the object again. */
  | { do: 'touch'; kind: Kind; object: KubeObject };

/** A repair as data. `actions/repair` turns it into a plan, with the checks of every other action. */
export type Repair = {
  title: string;
  /** Makes the user choose this very thing, also under `--fix`. */
  risk?: Concern;
  /** Never made without a person's answer, whatever was accepted beforehand. */
  attended?: boolean;
} & (
  | { action: 'reinstall'; operator: OperatorName }
  | { action: 'channel'; operator: OperatorName; channel: string }
  /** The operator is named by its package. */
  | { action: 'resume' | 'undo' | 'discard'; operator: OperatorName }
  | {
      action: 'edit';
      edits: Edit[];
      /** The namespace in which installs that waited will now go ahead. They pass the gate. */
      releases?: string;
    }
);

export function reinstalling({ subscription, namespace, name }: Operator, risk?: Concern): Repair[] {
  return subscription
    ? [{ action: 'reinstall', title: t('Reinstall {{name}}', { name }), operator: { namespace, name }, risk }]
    : [];
}

export const deleting = (kind: Kind, ...objects: KubeObject[]): Edit[] =>
  objects.map((object) => ({ do: 'delete', kind, object }));
