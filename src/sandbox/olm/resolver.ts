import { nameOf, namespaceOf } from '../../kube/objects.ts';
import type { GroupVersionKind } from '../../model/bundle.ts';
import type { Property } from '../../olm/bundle/bundleCsv.ts';
import { parseVersionRange } from '../../olm/bundle/versionRange.ts';
import { apiGroup, apisOf, packageOfCsv } from '../../olm/classic/csv.ts';
import type { CatalogSource, Csv, Subscription } from '../../olm/types.ts';
import { textAt } from '../../text/json.ts';
import type { Bundle } from '../catalog/bundle.ts';
import type { Catalog, CatalogChannel } from '../catalog/package.ts';

// A greedy resolver: it takes each first choice and never backtracks. Its errors use OLM's words.

export class Unsatisfiable extends Error {
  constructor(...clauses: string[]) {
    super(`constraints not satisfiable: ${clauses.join(', ')}`);
  }
}

/** A bundle to install. One without a Subscription is a dependency. */
export interface Choice {
  bundle: Bundle;
  source: CatalogSource;
  channel: string;
  replaces?: string;
  subscription?: Subscription;
}

/** An operator that the namespace will have: installed, or chosen. */
interface Member {
  id: string;
  packageName?: string;
  version: string;
  apis: string[];
  clauses: string[];
}

export interface Problem {
  catalog: Catalog;
  sources: CatalogSource[];
  subscriptions: Subscription[];
  csvs: Csv[];
}

const apiName = ({ group, version, kind }: GroupVersionKind) => `${kind} (${group}/${version})`;

const valuesOf = (bundle: Bundle, type: string) =>
  bundle.properties.filter((property) => property.type === type).map(({ value }) => value);

const idOf = ({ source, channel, bundle }: Choice) =>
  `${nameOf(source)}/${namespaceOf(source)}/${channel}/${bundle.name}`;

const demands = (subscription: Subscription, id: string) => [
  `subscription ${nameOf(subscription)} exists`,
  `subscription ${nameOf(subscription)} requires ${id}`,
];

function chosenMember(choice: Choice): Member {
  const { bundle, subscription } = choice;
  const apis = valuesOf(bundle, 'olm.gvk').map((api) => apiName(api as GroupVersionKind));
  const id = idOf(choice);
  return {
    id,
    packageName: bundle.packageName,
    version: bundle.version,
    apis,
    clauses: subscription ? demands(subscription, id) : [],
  };
}

function installedMember(csv: Csv, subscriptions: Subscription[]): Member {
  const id = `@existing/${namespaceOf(csv)}//${nameOf(csv)}`;
  const subscription = subscriptions.find(({ status }) => status?.installedCSV === nameOf(csv));
  return {
    id,
    packageName: packageOfCsv(csv),
    version: csv.spec.version ?? '',
    apis: apisOf(csv.spec, 'owned').map((api) => apiName({ ...api, group: apiGroup(api) })),
    clauses: subscription
      ? demands(subscription, id)
      : [`clusterserviceversion ${nameOf(csv)} exists and is not referenced by a subscription`],
  };
}

export function resolve(problem: Problem): Choice[] {
  const choices = problem.subscriptions.flatMap((subscription) => choose(subscription, problem) ?? []);
  const kept = problem.csvs.filter((csv) => !choices.some(({ replaces }) => replaces === nameOf(csv)));
  const members = [
    ...kept.map((csv) => installedMember(csv, problem.subscriptions)),
    ...choices.map(chosenMember),
  ];
  // An array's iterator also visits the dependencies that are appended.
  for (const choice of choices) {
    for (const property of choice.bundle.properties) {
      const need = needOf(property);
      if (!need || members.some(need.isMetBy)) continue;
      const provider = findProvider(problem, choice.source, need.isMetBy);
      if (!provider)
        throw new Unsatisfiable(
          `bundle ${choice.bundle.name} requires an operator ${need.words}`,
          ...chosenMember(choice).clauses,
        );
      choices.push(provider);
      members.push(chosenMember(provider));
    }
  }
  expectNoClash(members);
  return choices;
}

function choose(subscription: Subscription, { catalog, sources, csvs }: Problem): Choice | undefined {
  const {
    name: packageName,
    source: sourceName,
    sourceNamespace,
    channel: channelName,
    startingCSV,
  } = subscription.spec;
  const installed = csvs.find((csv) => nameOf(csv) === subscription.status?.installedCSV);
  const source = sources.find(
    (found) => nameOf(found) === sourceName && namespaceOf(found) === sourceNamespace,
  );
  const pkg = source && catalog.get(packageName);
  const channel = pkg?.channels.find(({ name }) => name === (channelName || pkg.defaultChannel));
  const entry = installed
    ? upgradeOf(installed, channel)
    : channel?.entries.find(({ bundle }) => !startingCSV || bundle.name === startingCSV);
  if (source && channel && entry)
    return {
      bundle: entry.bundle,
      source,
      channel: channel.name,
      subscription,
      replaces: installed && nameOf(installed),
    };
  if (installed) return undefined;
  const inPackage = `package ${packageName} in the catalog`;
  const inChannel = `in channel ${channelName ?? ''} of ${inPackage}`;
  const where = !source
    ? `from catalog ${sourceName} in namespace ${sourceNamespace}`
    : !pkg
      ? `in ${inPackage}`
      : !channel
        ? inChannel
        : `with name ${startingCSV ?? ''} ${inChannel}`;
  const name = nameOf(subscription);
  throw new Unsatisfiable(
    `no operators found ${where} referenced by subscription ${name}`,
    `subscription ${name} exists`,
  );
}

function upgradeOf(csv: Csv, channel: CatalogChannel | undefined) {
  const name = nameOf(csv);
  return channel?.entries.find(
    ({ bundle, replaces, skips, skipRange }) =>
      bundle.name !== name &&
      (replaces === name || skips.includes(name) || skipRange?.(csv.spec.version ?? '')),
  );
}

function needOf({
  type,
  value,
}: Property): { words: string; isMetBy: (member: Member) => boolean } | undefined {
  if (type === 'olm.gvk.required') {
    const api = value as GroupVersionKind;
    const words = `providing an API with group: ${api.group}, version: ${api.version}, kind: ${api.kind}`;
    return { words, isMetBy: ({ apis }) => apis.includes(apiName(api)) };
  }
  if (type !== 'olm.package.required') return undefined;
  const [name = '', range = ''] = [textAt(value, 'packageName'), textAt(value, 'versionRange')];
  const inRange = parseVersionRange(range);
  const words = `with package: ${name} and with version in range: ${range}`;
  return { words, isMetBy: ({ packageName, version }) => packageName === name && inRange(version) };
}

/** Every source serves the same catalog, so the dependent's own will do. Default channels come first. */
function findProvider(
  { catalog }: Problem,
  source: CatalogSource,
  isMetBy: (member: Member) => boolean,
): Choice | undefined {
  for (const { channels, defaultChannel } of catalog.values()) {
    const provider = channels
      .toSorted((a, b) => Number(b.name === defaultChannel) - Number(a.name === defaultChannel))
      .flatMap(({ name, entries }) => entries.map(({ bundle }) => ({ bundle, source, channel: name })))
      .find((candidate) => isMetBy(chosenMember(candidate)));
    if (provider) return provider;
  }
  return undefined;
}

function expectNoClash(members: Member[]): void {
  members.forEach((member, index) => {
    for (const other of members.slice(index + 1)) {
      const api = member.apis.find((name) => other.apis.includes(name));
      const samePackage = member.packageName && member.packageName === other.packageName;
      const clash = samePackage
        ? `originate from package ${member.packageName ?? ''}`
        : api && `provide ${api}`;
      if (clash && member.id !== other.id)
        throw new Unsatisfiable(`${member.id} and ${other.id} ${clash}`, ...member.clauses, ...other.clauses);
    }
  });
}
