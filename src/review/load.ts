import { ConfigMaps, Crds, Deployments, headerOf, kindDefinedBy } from '../kube/kinds.ts';
import type { Lookup } from '../kube/lookup.ts';
import {
  nameOf,
  namespaceOf,
  schemaOf,
  type Crd,
  type KubeObject,
  type Manifest,
  type Schema,
} from '../kube/objects.ts';
import { Snapshot } from '../kube/snapshot.ts';
import { hasCode, ignoring, messageOf } from '../kube/transport.ts';
import { deploymentsOf, installedAlongside, packageOfCsv } from '../olm/classic/csv.ts';
import { overlaps, providedApisOf, targetsOf } from '../olm/classic/operatorGroups.ts';
import { csvsQuery } from '../olm/classic/operators.ts';
import { apiVersionOf, holds, newestPlan, packageByName, packagesOf, stepsOf } from '../olm/classic/plans.ts';
import { fixedKindOf } from '../olm/classic/writtenKinds.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import type { Csv, InstallPlan, OperatorGroup, Subscription } from '../olm/types.ts';
import { distinct } from '../text/groupBy.ts';
import { dropNulls, jsonOrUndefined, textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';
import { decodeBundle } from './bundle.ts';
import { changeOf, commonVersion } from './crds.ts';
import { objectId, placeOf, type Evidence, type Incoming } from './evidence.ts';
import { hasContent } from './overwrites.ts';
import { ownedApis } from './providers.ts';
import { reviewPlan, type Review } from './review.ts';
import { loadRbac } from './rights/load.ts';

interface Options {
  /** The Subscription on whose behalf the plan would be approved. */
  asker?: string;
  /** For a reinstall: the `objectId` of all that will have gone by then, along with the installed version. */
  going?: Set<string>;
  /** As if the namespace's OperatorGroup watched these. */
  targets?: string[];
}

/** `plan` must be whole, not brief. */
export async function loadReview(
  lookup: Lookup,
  plan: InstallPlan,
  { asker, going, targets }: Options = {},
): Promise<Review> {
  const evidence = await new EvidenceLoader(lookup, plan).load(targets);
  for (const id of going ?? []) evidence.existing.delete(id);
  return reviewPlan(evidence, asker);
}

class EvidenceLoader {
  private readonly lookup: Lookup;
  private readonly plan: InstallPlan;
  private readonly namespace: string;
  private readonly unread = new Set<string>();

  constructor(lookup: Lookup, plan: InstallPlan) {
    this.lookup = lookup;
    this.plan = plan;
    this.namespace = namespaceOf(plan);
  }

  async load(assumedTargets?: string[]): Promise<Evidence> {
    const { lookup, plan, namespace } = this;
    const [subscriptions, version, rbac, group] = await Promise.all([
      lookup.list({ kind: Subscriptions, namespace }),
      lookup.kubernetesVersion(),
      loadRbac(lookup, namespace),
      this.group(),
    ]);
    const targets = assumedTargets ?? (group && targetsOf(group));
    const operators = await Promise.all(
      plan.spec.clusterServiceVersionNames.map((name) => this.incoming(name, subscriptions)),
    );
    const manifests = operators.flatMap((operator) => operator.manifests ?? []);
    const deployments = operators
      .flatMap(({ csv }) => (csv ? deploymentsOf(csv) : []))
      .map(({ name }) => headerOf(Deployments, name));
    const [existing, absentApis, rivals] = await Promise.all([
      this.existing([...manifests, ...deployments]),
      this.absentApis(operators, manifests),
      group && this.rivals(operators, group, targets),
    ]);
    const changing = manifests.flatMap((next) => {
      const live = existing.get(objectId(next));
      return live ? [{ live, next }] : [];
    });
    const crds = changing.filter(
      ({ live, next }) => live.kind === Crds.kind && changeOf(live, next).state === 'changed',
    );
    const changesRoles = changing.some(
      ({ live, next }) => live.kind.endsWith('Role') && !hasContent(live, next),
    );
    if (changesRoles && rbac.unread.some((kind) => kind.endsWith('Binding')))
      this.unread.add(t('who holds the roles that would change'));
    const byCrd = async <T>(read: (live: Crd, next: Crd) => Promise<T>) =>
      new Map(
        await Promise.all(
          crds.map(async ({ live, next }) => [nameOf(live), await read(live, next)] as const),
        ),
      );
    const instances = await byCrd((live, next) => this.instances(live, next));
    return {
      ...{ plan, subscriptions, operators, existing, absentApis, instances, rbac, targets, rivals },
      misfits: await byCrd((live, next) =>
        misfitsOf(instances.get(nameOf(live)) ?? [], schemaOf(next, commonVersion(live, next))),
      ),
      sharers: await byCrd((live) => this.sharers(live, operators)),
      kubernetesVersion: version,
      unread: [...this.unread],
    };
  }

  /** What is forbidden is noted as unchecked; any other failure fails the review. */
  private async ifAllowed<T>(what: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (!hasCode(error, 403)) throw error;
      this.unread.add(what);
      return undefined;
    }
  }

  private async incoming(csvName: string, subscriptions: Subscription[]): Promise<Incoming> {
    const { lookup, namespace } = this;
    const subscription = subscriptions.find(({ status }) => status?.currentCSV === csvName);
    const installedName = subscription?.status?.installedCSV;
    const [manifests, installed, shippedBefore] = await Promise.all([
      bundleOf(lookup, this.plan, csvName).catch((error: unknown) => {
        const reason = hasCode(error, 403) ? t('you may not read its ConfigMap') : messageOf(error);
        this.unread.add(
          t(
            'the bundle of {{csvName}} ({{reason}}), and so its permissions, its CRDs and what it would overwrite',
            { csvName, reason },
          ),
        );
        return undefined;
      }),
      installedName ? lookup.find(Csvs, installedName, namespace) : undefined,
      installedName ? this.shippedBy(installedName) : undefined,
    ]);
    const csv = manifests?.find(({ kind }) => kind === Csvs.kind) as Csv | undefined;
    return { csvName, subscription, manifests, csv, installed, shippedBefore };
  }

  /** Known only while OLM still keeps that version's plan and ConfigMap. */
  private async shippedBy(csvName: string): Promise<Manifest[] | undefined> {
    const plans = await this.lookup.list({ kind: InstallPlans, namespace: this.namespace });
    const plan = newestPlan(plans.filter((found) => holds(found, csvName)));
    return plan && bundleOf(this.lookup, plan, csvName).catch(() => undefined);
  }

  private async existing(objects: KubeObject[]): Promise<Map<string, Manifest>> {
    const found = objects
      .filter(({ kind }) => kind !== Csvs.kind)
      .map(async (object) => {
        const kind =
          object.kind === Crds.kind
            ? Crds
            : (fixedKindOf(object) ?? (await this.lookup.kindOf(object.apiVersion, object.kind)));
        const what = t('whether any {{kind}} would be overwritten', { kind: object.kind });
        return (
          kind && this.ifAllowed(what, this.lookup.find<KubeObject>(kind, nameOf(object), this.namespace))
        );
      });
    return new Map(
      (await Promise.all(found)).flatMap((live) => (live ? [[objectId(live), live as Manifest]] : [])),
    );
  }

  private async absentApis(operators: Incoming[], manifests: Manifest[]): Promise<string[]> {
    const coming = manifests.filter(({ kind }) => kind === Crds.kind).map((crd: Crd) => crd.spec?.names.kind);
    const needed = [
      ...stepsOf(this.plan)
        .map(({ resource }) => resource)
        .filter((resource) => !fixedKindOf(resource)),
      ...operators.flatMap(({ csv }) => csv?.spec.nativeAPIs ?? []),
    ];
    const absent = needed
      .filter(({ kind, version }) => version && !coming.includes(kind))
      .map(async (api) =>
        (await this.lookup.serves(apiVersionOf(api), api.kind)) ? [] : [`${api.kind} (${apiVersionOf(api)})`],
      );
    return [...new Set((await Promise.all(absent)).flat())];
  }

  private async instances(live: Crd, next: Crd): Promise<Manifest[]> {
    const version = commonVersion(live, next);
    const kind = version && kindDefinedBy(live, version);
    return (
      (kind &&
        (await this.ifAllowed(
          t('the objects of {{name}}', { name: nameOf(live) }),
          this.lookup.list({ kind }),
        ))) ||
      []
    );
  }

  private async sharers(crd: Crd, operators: Incoming[]): Promise<string[]> {
    const own = operators.flatMap(({ installed }) =>
      installed ? [`${this.namespace}/${nameOf(installed)}`] : [],
    );
    const others = installedAlongside(crd).filter((place) => !own.includes(place));
    const living = others.map(async (place) => {
      const [namespace, name = ''] = place.split('/');
      return (await this.lookup.find(Csvs, name, namespace).catch(() => true)) ? [place] : [];
    });
    return (await Promise.all(living)).flat();
  }

  /** Without it a plan's rights are less certain, but nothing is at risk. */
  private async group(): Promise<OperatorGroup | undefined> {
    const groups = await this.lookup
      .list({ kind: OperatorGroups, namespace: this.namespace })
      .catch(ignoring(403, 404));
    const [group, rival] = groups ?? [];
    return rival ? undefined : group;
  }

  /** A group lists the APIs that are provided in it, so CSVs are read only where one of the plan's is listed. */
  private async rivals(operators: Incoming[], own: OperatorGroup, targets: string[] = []): Promise<Snapshot> {
    const { lookup, plan, namespace } = this;
    const apis = operators.flatMap(({ csv }) => ownedApis(csv?.spec));
    const groups = (await lookup.list({ kind: OperatorGroups }).catch(ignoring(403, 404))) ?? [own];
    const claiming = groups.filter(
      (group) =>
        overlaps(group, namespace, targets) && providedApisOf(group).some((api) => apis.includes(api)),
    );
    const csvs = await Promise.all(
      distinct(claiming.map(namespaceOf)).map(
        async (where) => (await lookup.list(csvsQuery(where)).catch(ignoring(403))) ?? [],
      ),
    );
    const isReplaced = (csv: Csv) =>
      namespaceOf(csv) === namespace &&
      (operators.some(({ csvName, installed }) =>
        [csvName, installed?.metadata.name].includes(nameOf(csv)),
      ) ||
        packagesOf(plan).includes(packageOfCsv(csv) ?? packageByName(nameOf(csv))));
    return new Snapshot([
      { kind: OperatorGroups, objects: groups },
      { kind: Csvs, objects: csvs.flat().filter((csv) => !isReplaced(csv)) },
    ]);
  }
}

async function misfitsOf(instances: Manifest[], schema: Schema | undefined): Promise<string[]> {
  if (!schema || instances.length === 0) return [];
  // Few plans need it, and it is larger than the rest of the review.
  const validate = (await import('./validation.ts')).validatorFor(schema);
  return instances.flatMap((object) => {
    const reason = validate(object);
    return reason ? [`${placeOf(object)} (${reason})`] : [];
  });
}

/** A step's manifest refers to the ConfigMap that holds the bundle, or, for a bundle with no image, is the object. */
export async function bundleOf(lookup: Lookup, plan: InstallPlan, csvName: string): Promise<Manifest[]> {
  const steps = stepsOf(plan).filter(
    ({ resolving, resource }) => resolving === csvName && resource.kind !== Subscriptions.kind,
  );
  const written = steps.map(({ resource }) => ({
    resource,
    manifest: dropNulls(jsonOrUndefined(resource.manifest)),
  }));
  const reference = written.find(
    ({ manifest }) => textAt(manifest, 'catalogSourceName') !== undefined,
  )?.manifest;
  if (reference) {
    const configMap = await lookup.find(
      ConfigMaps,
      textAt(reference, 'name') ?? '',
      textAt(reference, 'namespace'),
    );
    const manifests = configMap && (await decodeBundle(configMap));
    if (!manifests?.length) throw new Error(t('its ConfigMap is gone or empty'));
    return manifests;
  }
  if (written.length === 0 || written.some(({ manifest }) => !manifest))
    throw new Error(t('the plan no longer holds it'));
  return written
    .map(
      ({ resource, manifest }) =>
        ({ apiVersion: apiVersionOf(resource), kind: resource.kind, ...(manifest as object) }) as Manifest,
    )
    .filter(({ kind, metadata }) => kind === Csvs.kind || !metadata.labels?.['olm.owner']);
}
