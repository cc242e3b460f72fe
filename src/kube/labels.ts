import type { Labels, LabelSelector } from './objects.ts';

export function matchesSelector(selector: LabelSelector, labels: Labels = {}): boolean {
  const equal = Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value);
  return (
    equal &&
    (selector.matchExpressions ?? []).every(({ key, operator, values = [] }) => {
      const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
      const listed = value !== undefined && values.includes(value);
      if (operator === 'In') return listed;
      if (operator === 'NotIn') return !listed;
      return (operator === 'Exists') === (value !== undefined);
    })
  );
}

/**
 * Few label selectors that together find everything these selectors match, and possibly more.
 * It lets hundreds of Deployments share a handful of pod watches.
 */
export function coveringSelectors(selectors: LabelSelector[]): string[] {
  const valuesByKey = new Map<string, Set<string>>();
  for (const selector of selectors) {
    const terms = [
      ...Object.entries(selector.matchLabels ?? {}).map(([key, value]) => ({ key, values: [value] })),
      ...(selector.matchExpressions ?? []).filter(({ operator }) => operator === 'In'),
    ];
    const term = terms.find(({ key }) => valuesByKey.has(key)) ?? terms[0];
    if (!term) return [''];
    const values = valuesByKey.get(term.key) ?? new Set();
    term.values?.forEach((value) => values.add(value));
    valuesByKey.set(term.key, values);
  }
  return [...valuesByKey].map(([key, values]) => `${key} in (${[...values].sort().join(',')})`).sort();
}

export const isLabelValue = (text: string): boolean => /^([a-z\d]([\w.-]{0,61}[a-z\d])?)?$/i.test(text);

/** A name, after an optional DNS subdomain and `/`. Taints and resources are named so too. */
export function isLabelKey(text: string): boolean {
  const [name = '', prefix, ...more] = text.split('/').reverse();
  const isSubdomain = (domain: string) =>
    domain.length <= 253 && domain.split('.').every((part) => /^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(part));
  return (
    more.length === 0 && name !== '' && isLabelValue(name) && (prefix === undefined || isSubdomain(prefix))
  );
}
