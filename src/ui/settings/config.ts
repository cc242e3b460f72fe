import { isSameJson } from '../../kube/merge/sameJson.ts';
import {
  BOUNDS,
  rowProblems,
  rowsOf,
  textOf,
  type Config,
  type ConfigRows,
  type Row,
  type RowProblem,
} from '../../olm/classic/subscriptionConfig.ts';

const withoutBlanks = (row: Row): Row =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== '' && value !== undefined));

const isFilled = (row: Row) => Object.keys(withoutBlanks(row)).length > 0;

const unlessEmpty = <T extends object>(value: T) => (isFilled(value as Row) ? value : undefined);

function filledRows({ env, resources, nodeSelector, tolerations }: ConfigRows): ConfigRows {
  const filled = (rows: Row[]) => rows.filter(isFilled).map(withoutBlanks);
  return {
    env: filled(env),
    resources: filled(resources),
    nodeSelector: filled(nodeSelector),
    tolerations: filled(tolerations),
  };
}

function editedParts(saved: Config | undefined, form: ConfigRows): (keyof ConfigRows)[] {
  const [before, after] = [filledRows(rowsOf(saved)), filledRows(form)];
  return (Object.keys(form) as (keyof ConfigRows)[]).filter((part) => !isSameJson(before[part], after[part]));
}

/** Those of the parts that the user edited, so that an old fault blocks no other change. A blank row is none. */
export function formProblems(
  saved: Config | undefined,
  form: ConfigRows,
  kubernetesVersion?: string,
): RowProblem[] {
  const edited = editedParts(saved, form);
  return rowProblems(filledRows(form), kubernetesVersion)
    .filter(({ part }) => edited.includes(part))
    .map((problem) => {
      const places = form[problem.part].flatMap((row, index) => (isFilled(row) ? index : []));
      return { ...problem, index: places[problem.index] ?? problem.index };
    });
}

/** The whole `spec.config` of a form without problems. What the user did not edit stays as it was saved. */
export function configOf(saved: Config | undefined, form: ConfigRows): Config {
  const { env, resources, nodeSelector, tolerations } = filledRows(form);
  const amounts = BOUNDS.map((bound) => {
    const entries = resources
      .filter((row) => bound in row)
      .map((row) => [textOf(row, 'name'), row[bound]] as const);
    return [bound, unlessEmpty(Object.fromEntries(entries))] as const;
  });
  const labels = nodeSelector.map((row) => [textOf(row, 'key'), textOf(row, 'value')] as const);
  const parts = {
    env: unlessEmpty(env),
    // OLM takes even an empty `resources` or `nodeSelector` as an order to clear the bundle's own.
    resources: unlessEmpty({ ...saved?.resources, ...Object.fromEntries(amounts) }),
    nodeSelector: labels.length > 0 ? Object.fromEntries(labels) : undefined,
    tolerations: unlessEmpty(tolerations),
  };
  return { ...saved, ...Object.fromEntries(editedParts(saved, form).map((part) => [part, parts[part]])) };
}
