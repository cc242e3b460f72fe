import { Namespaces } from '../../../kube/kinds.ts';
import { packageByName } from '../../../olm/classic/plans.ts';
import { needInWords, type BundleId, type Clause } from '../../../olm/classic/resolverMessage.ts';
import { distinct, groupBy } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import { finding, type Finding } from '../../finding.ts';
import { isUnresolved, type Neighbourhood, type Subscribed } from '../../neighbourhood.ts';

const bundlesOf = (clause: Clause): BundleId[] => ('bundles' in clause ? clause.bundles : []);

/** The Subscription that asks for one of these CSVs and has nothing yet, else any that the message names. */
function blamed(
  { named, subscribed }: Neighbourhood,
  clauses: Clause[],
  csvs: string[],
): Subscribed | undefined {
  const asking = (matches: (clause: Clause) => boolean) =>
    clauses.flatMap((clause) =>
      'subscription' in clause && matches(clause) ? (named.get(clause.subscription) ?? []) : [],
    );
  const candidates = [
    ...asking((clause) => bundlesOf(clause).some(({ csv }) => csvs.includes(csv))),
    ...asking(() => true),
    ...subscribed,
  ];
  return candidates.find(isUnresolved) ?? candidates[0];
}

/** A failed resolution in which every Subscription names something that exists. */
export function unsatisfiable(hood: Neighbourhood, clauses: Clause[]): Finding | undefined {
  const withdrawn = clauses.find((clause) => clause.type === 'deprecated');
  const needs = clauses.filter((clause) => clause.type === 'dependency');
  const sameApi = clauses.find((clause) => clause.type === 'same-api');
  const samePackage = clauses.find((clause) => clause.type === 'same-package');
  const rivals = distinct((sameApi?.bundles ?? []).map(({ csv }) => csv));
  const about = (csvs: string[]) =>
    blamed(hood, clauses, csvs)?.subscription ?? {
      kind: Namespaces.kind,
      namespace: '',
      name: hood.namespace,
    };

  if (withdrawn) {
    return finding('bundle-withdrawn', about([withdrawn.csv]), {
      message: t('The catalog marks {{csv}} as deprecated in the way that forbids installing it.', {
        csv: withdrawn.csv,
      }),
      remedy: t('Choose another version or channel.'),
    });
  }
  const rivalPackages = distinct(rivals.map(packageByName));
  if (sameApi && (rivalPackages.length > 1 || (rivals.length === 0 && !samePackage))) {
    const subject = about(rivals);
    const named = clauses.flatMap(bundlesOf).map(({ csv }) => csv);
    return finding('api-conflict', subject, {
      message: t('{{csvs}} provide the same API, {{api}}, and a namespace can hold only one provider.', {
        csvs: listOf(rivals.length > 0 ? rivals : distinct(named)),
        api: sameApi.api ?? t('not named by OLM'),
      }),
      remedy: t('Uninstall one of them, and keep the CRD.'),
    });
  }
  if (needs.length === 0) return undefined;
  const installed = [samePackage, sameApi]
    .flatMap((clause) => clause?.bundles ?? [])
    .filter((bundle) => bundle.installed);
  const wants = [...groupBy(needs, (need) => need.needs)].map(([predicate, same]) =>
    t('{{csvs}} needs {{what}}.', {
      csvs: someOf(
        same.map(({ csv }) => csv),
        2,
      ),
      what: needInWords(predicate),
    }),
  );
  const conflicts = samePackage ?? sameApi;
  return finding('dependency-unavailable', about(needs.map(({ csv }) => csv)), {
    message: sentences(
      ...wants,
      conflicts
        ? t('That conflicts with {{other}}, which this namespace already has or asks for.', {
            other: listOf(installed.map(({ csv }) => csv)) || (samePackage?.packageName ?? sameApi?.api),
          })
        : t('No catalog that this namespace sees offers that.'),
    ),
    remedy: conflicts
      ? t('Move the other operator to a version that fits, or install this one in another namespace.')
      : t('Add a catalog that offers it, or choose a version that does not need it.'),
  });
}

/** The resolver gave up before it came to the constraints. */
export function brokenChannel({ subscribed }: Neighbourhood, message: string): Finding | undefined {
  if (!/no channel heads|a cycle exists|replacement chain/.test(message)) return undefined;
  const [, channel, packageName] = /in channel "([^"]*)" of package "([^"]*)"/.exec(message) ?? [];
  const operator =
    subscribed.find((found) => found.packageName === packageName) ??
    subscribed.find(isUnresolved) ??
    subscribed[0];
  return (
    operator &&
    finding('channel-broken', operator.subscription, {
      message: t(
        'The upgrade graph of channel {{channel}} of {{packageName}} has no single head, so OLM cannot order its versions.',
        {
          channel: channel ?? operator.subscription.spec.channel,
          packageName: packageName ?? operator.packageName,
        },
      ),
      remedy: t("Follow another channel, or have the catalog's publisher mend its replaces chain."),
    })
  );
}
