import { distance } from 'fastest-levenshtein';
import { conditionOf, nameOf } from '../../../kube/objects.ts';
import { catalogKey, type PackageId } from '../../../model/package.ts';
import { subscribedPackage } from '../../../olm/classic/operators.ts';
import { upgradePath } from '../../../olm/classic/upgradePath.ts';
import { CatalogSources, PackageManifests, Subscriptions } from '../../../olm/kinds.ts';
import type { Subscription } from '../../../olm/types.ts';
import { stop } from '../../../review/concern.ts';
import { distinct } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quoteCondition, type Finding } from '../../finding.ts';
import { followedChannel, offerOf, offersOf, type Subscribed } from '../../neighbourhood.ts';
import { GLOBAL_CATALOG_NAMESPACES } from '../../queries.ts';
import type { Repair } from '../../repair.ts';

const catalogOf = (subscription: Subscription) => catalogKey(subscribedPackage(subscription));

/** Undefined if that catalog is there and in sight after all. */
export function catalogMissing(exam: Examination, operator: Subscribed): Finding | undefined {
  const { subscription, namespace } = operator;
  const { source: name, sourceNamespace } = subscription.spec;
  const catalog = `${sourceNamespace}/${name}`;
  const exists = exam.snapshot.get(CatalogSources, name, sourceNamespace) !== undefined;
  const inSight = [namespace, ...GLOBAL_CATALOG_NAMESPACES].includes(sourceNamespace);
  const olmMissesIt = conditionOf(subscription, 'CatalogSourcesUnhealthy')?.message?.endsWith(
    `${catalog} missing`,
  );
  if (exists && (inSight || !olmMissesIt)) return undefined;
  const others = (offersOf(exam, operator) ?? []).filter((id) => catalogKey(id) !== catalog);
  const shared = !exists && (exam.snapshot.grouped(Subscriptions, catalogOf).get(catalog)?.length ?? 0) > 1;
  return finding(
    'catalog-missing',
    shared ? { kind: CatalogSources.kind, namespace: sourceNamespace, name } : subscription,
    {
      message: exists
        ? t(
            'Subscription {{name}} names catalog {{catalog}}, which {{namespace}} cannot see: a catalog serves its own namespace, unless it is in the global one.',
            { name: operator.name, catalog, namespace },
          )
        : t(
            'Catalog {{catalog}} does not exist, so OLM resolves nothing in a namespace that subscribes to it.',
            { catalog },
          ),
      remedy: sentences(
        t("Add that catalog, or correct the Subscription's source and sourceNamespace."),
        !shared &&
          others.length > 0 &&
          t('The package is offered by {{catalogs}}.', { catalogs: listOf(others.map(catalogKey)) }),
      ),
      evidence: olmMissesIt ? quoteCondition(subscription, 'CatalogSourcesUnhealthy') : [],
      repairs: shared ? [] : others.map((id) => switchingSource(operator, id)),
    },
  );
}

function switchingSource({ subscription, namespace }: Subscribed, id: PackageId): Repair {
  const catalog = catalogKey(id);
  return {
    action: 'edit',
    title: t('Use catalog {{catalog}}', { catalog }),
    risk: stop(
      'other-source',
      t('A package of the same name in {{catalog}} may come from another publisher.', { catalog }),
    ),
    edits: [
      {
        do: 'patch',
        kind: Subscriptions,
        object: subscription,
        patch: { spec: { source: id.catalog, sourceNamespace: id.catalogNamespace } },
      },
    ],
    releases: namespace,
  };
}

export function packageNotFound(exam: Examination, operator: Subscribed): Finding {
  const { subscription, namespace } = operator;
  const id = subscribedPackage(subscription);
  const others = (offersOf(exam, operator) ?? []).filter((other) => catalogKey(other) !== catalogKey(id));
  const names =
    exam.objects({ kind: PackageManifests, namespace, view: 'metadata' }, true)?.map(nameOf) ?? [];
  const alike = distinct(names)
    .filter(
      (name) =>
        name !== id.name &&
        (distance(name, id.name) <= 2 || id.name.startsWith(`${name}-`) || name.startsWith(`${id.name}-`)),
    )
    .sort((a, b) => distance(a, id.name) - distance(b, id.name));
  return finding('package-not-found', subscription, {
    message: t('Catalog {{catalog}} has no package {{name}}.', { catalog: catalogKey(id), name: id.name }),
    remedy: sentences(
      t("Correct the Subscription's spec.name or its catalog, or delete the Subscription."),
      others.length > 0 &&
        t('The package is offered by {{catalogs}}.', { catalogs: listOf(others.map(catalogKey)) }),
      alike.length > 0 && t('Packages of a similar name: {{names}}.', { names: someOf(alike, 3) }),
    ),
    repairs: others.map((other) => switchingSource(operator, other)),
  });
}

export function channelNotFound(exam: Examination, operator: Subscribed): Finding {
  const { subscription, csv, namespace, name } = operator;
  const offer = offerOf(exam, operator);
  const channels = offer?.channels ?? [];
  const wanted = csv ? nameOf(csv) : subscription.spec.startingCSV;
  // For what is installed, only a channel that is known to lead on from there.
  const fitting = channels
    .filter(
      (channel) =>
        !wanted ||
        ['at-head', 'listed', 'skip'].includes(upgradePath(channel, wanted, csv?.spec.version ?? '').kind),
    )
    .map((channel) => channel.name);
  const misspelt = (channel: string) =>
    distance(channel, subscription.spec.channel?.toLowerCase() ?? '') <= 2 && !/\d/.test(channel);
  const rank = (channel: string) => (misspelt(channel) ? 0 : channel === offer?.defaultChannel ? 1 : 2);
  return finding('channel-not-found', subscription, {
    message: sentences(
      t('Package {{packageName}} has no channel {{channel}}.', {
        packageName: subscription.spec.name,
        channel: subscription.spec.channel,
      }),
      channels.length > 0 &&
        t('It has {{channels}}.', { channels: listOf(channels.map((channel) => channel.name)) }),
    ),
    remedy: t("Set the Subscription's channel to one that the package has."),
    repairs: fitting
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, 4)
      .map((channel) => ({
        action: 'channel',
        title: t('Switch to channel {{channel}}', { channel }),
        operator: { namespace, name },
        channel,
      })),
  });
}

export function versionNotFound(exam: Examination, operator: Subscribed): Finding {
  const { subscription, namespace } = operator;
  const { startingCSV, name: packageName } = subscription.spec;
  const offer = offerOf(exam, operator);
  const channel = offer && followedChannel(offer, subscription);
  const elsewhere =
    offer?.channels.filter((other) => other.entries.some(({ name }) => name === startingCSV)) ?? [];
  const head = channel?.head;
  return finding('version-not-found', subscription, {
    message: sentences(
      t('The channel that the Subscription follows has no version {{version}} of {{packageName}}.', {
        version: startingCSV ?? '',
        packageName,
      }),
      channel &&
        t('It has {{versions}}.', {
          versions: someOf(
            channel.entries.map(({ name }) => name),
            5,
          ),
        }),
      elsewhere.length > 0 &&
        t('That version is in {{channels}}.', { channels: listOf(elsewhere.map(({ name }) => name)) }),
    ),
    remedy: t("Correct or remove the Subscription's startingCSV, or change its channel."),
    repairs: head
      ? [
          {
            action: 'edit',
            title: t('Start at {{head}}', { head }),
            risk: stop(
              'other-version',
              t('This installs {{head}}, which is not the version that was asked for.', { head }),
            ),
            edits: [
              {
                do: 'patch',
                kind: Subscriptions,
                object: subscription,
                patch: { spec: { startingCSV: head } },
              },
            ],
            releases: namespace,
          },
        ]
      : [],
  });
}
