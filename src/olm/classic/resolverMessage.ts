import { t } from '../../text/translate.ts';

/** A bundle as the resolver names it: `CATALOG/NAMESPACE/CHANNEL/CSV`, or `@existing/NAMESPACE//CSV`. */
export interface BundleId {
  csv: string;
  installed: boolean;
}

export type Clause =
  | { type: 'exists'; subscription: string }
  | { type: 'requires'; subscription: string; bundles: BundleId[] }
  | { type: 'no-catalog'; subscription: string; catalog: string; catalogNamespace: string }
  | { type: 'no-package'; subscription: string; packageName: string }
  | { type: 'no-channel'; subscription: string; packageName: string; channel: string }
  | { type: 'no-version'; subscription: string; csv?: string }
  | { type: 'unreferenced'; csv: string }
  | { type: 'deprecated'; csv: string }
  | { type: 'dependency'; csv: string; needs: string }
  | { type: 'same-api'; api?: string; bundles: BundleId[] }
  | { type: 'same-package'; packageName: string; bundles: BundleId[] }
  | { type: 'other'; text: string };

const NAME = '([^\\s,]+)';
const ID = '[^\\s,/]+/[^\\s,]+';
const REFERENCED = `referenced by subscription ${NAME}`;

const bundlesIn = (text: string): BundleId[] =>
  text
    .split(/, | and | or /)
    .map((id) => ({ csv: id.slice(id.lastIndexOf('/') + 1), installed: id.startsWith('@existing/') }));

const rule = (pattern: string, read: (...parts: [string, string, string]) => Clause) => ({
  pattern: new RegExp(`^${pattern}$`, 's'),
  read,
});

const GRAMMAR = [
  rule(`subscription ${NAME} exists`, (subscription) => ({ type: 'exists', subscription })),
  rule(`subscription ${NAME} requires (?:at least one of )?(.+)`, (subscription, ids) => ({
    type: 'requires',
    subscription,
    bundles: bundlesIn(ids),
  })),
  rule(
    `no operators found from catalog (.*?) in namespace (\\S*) ${REFERENCED}`,
    (catalog, catalogNamespace, subscription) => ({
      type: 'no-catalog',
      subscription,
      catalog,
      catalogNamespace,
    }),
  ),
  rule(`no operators found in package (.*?) in the catalog ${REFERENCED}`, (packageName, subscription) => ({
    type: 'no-package',
    subscription,
    packageName,
  })),
  rule(
    `no operators found in channel (.*?) of package (\\S+) in the catalog ${REFERENCED}`,
    (channel, packageName, subscription) => ({ type: 'no-channel', subscription, packageName, channel }),
  ),
  rule(`no operators found with name (\\S+) in channel .* ${REFERENCED}`, (csv, subscription) => ({
    type: 'no-version',
    subscription,
    csv,
  })),
  rule(`no operators found matching the criteria of subscription ${NAME}`, (subscription) => ({
    type: 'no-version',
    subscription,
  })),
  rule(`clusterserviceversion ${NAME} exists and is not referenced by a subscription`, (csv) => ({
    type: 'unreferenced',
    csv,
  })),
  rule(`bundle (?:\\S*/)?([^\\s/]+) is deprecated`, (csv) => ({ type: 'deprecated', csv })),
  rule(`bundle ${NAME} requires an operator (.+)`, (csv, needs) => ({ type: 'dependency', csv, needs })),
  rule(`(?:\\S*/)?([^\\s/]+) has a dependency without any candidates to satisfy it`, (csv) => ({
    type: 'dependency',
    csv,
    needs: '',
  })),
  rule(`there can be only one provider of (.+)`, (api) => ({ type: 'same-api', api, bundles: [] })),
  rule(`there can be only one operator from package ${NAME}`, (packageName) => ({
    type: 'same-package',
    packageName,
    bundles: [],
  })),
  rule(`(.+) originate from package ${NAME}`, (ids, packageName) => ({
    type: 'same-package',
    packageName,
    bundles: bundlesIn(ids),
  })),
  rule(`(.+) provide (\\S+ \\(\\S*\\))`, (ids, api) => ({ type: 'same-api', api, bundles: bundlesIn(ids) })),
  rule(`(${ID}) conflicts with (${ID})`, (one, other) => ({
    type: 'same-api',
    bundles: bundlesIn(`${one}, ${other}`),
  })),
];

const ONLY_AN_ID = new RegExp(`^${ID}$`);
const OPEN_LIST = / (at least one|at most \d+) of (?!.* or )/;
const CONTINUES_PREDICATE = /^(version|kind): /;

/** Clauses are joined by the same comma that also stands inside them, so the pieces are put together again. */
function clauseTexts(message: string): string[] {
  const clauses: string[] = [];
  let open: string[] = [];
  let inQuotes = false;
  let inList = false;
  const pieces = message.split(', ');
  pieces.forEach((piece, index) => {
    open.push(piece);
    if (piece.replace(/\\./g, '').split('"').length % 2 === 0) inQuotes = !inQuotes;
    const next = pieces[index + 1];
    inList = (inList && !piece.includes(' or ')) || OPEN_LIST.test(piece);
    const listGoesOn = inList && new RegExp(`^${ID}( or ${ID})?$`).test(next ?? '');
    const listBegins = !inList && ONLY_AN_ID.test(piece);
    if (next !== undefined && (inQuotes || listGoesOn || listBegins || CONTINUES_PREDICATE.test(next)))
      return;
    clauses.push(open.join(', '));
    [open, inList] = [[], false];
  });
  return clauses;
}

/** The clauses of `constraints not satisfiable: …`, in any order. Any other message has none. */
export function parseResolverMessage(message: string): Clause[] {
  const [, clauses] = message.split(/constraints not satisfiable: (.*)/s);
  return (clauses ? clauseTexts(clauses.trim()) : []).map((text) => {
    for (const { pattern, read } of GRAMMAR) {
      const parts = pattern.exec(text);
      if (parts) return read(parts[1] ?? '', parts[2] ?? '', parts[3] ?? '');
    }
    return { type: 'other', text };
  });
}

/** What a bundle requires, as a person would say it. */
export function needInWords(predicate: string): string {
  if (!predicate) return t('another operator');
  return predicate
    .replace(
      /providing an API with group: ([^,]*), version: ([^,]*), kind: (\w+)/g,
      (_, group: string, version: string, kind: string) =>
        t('the API {{kind}} ({{group}}/{{version}})', { kind, group, version }),
    )
    .replace(/with package: (\S+)/g, (_, name: string) => t('the package {{name}}', { name }))
    .replace(/ and with version in range: /g, () => ` ${t('in a version')} `)
    .replace(/with label: (\S+)/g, (_, label: string) => t('an operator labelled {{label}}', { label }))
    .replace(/with constraint: /g, () => `${t('an operator that meets')} `);
}
