import { dequal } from 'dequal';
import pLimit from 'p-limit';
import { diagnose, type Diagnosis } from '../doctor/diagnose.ts';
import type { Answer, Need, Scope } from '../doctor/examination.ts';
import type { Finding } from '../doctor/finding.ts';
import { doctorQueries } from '../doctor/queries.ts';
import type { KubeClient } from '../kube/client.ts';
import { Crds, kindDefinedBy } from '../kube/kinds.ts';
import { liveLookup, type Lookup } from '../kube/lookup.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { hasCode, ignoring, messageOf } from '../kube/transport.ts';
import { brief } from '../olm/brief.ts';
import type { UpgradeTarget } from '../olm/compatibility.ts';
import { CatalogSources, InstallPlans, Subscriptions } from '../olm/kinds.ts';
import { ClusterExtensions } from '../olm/v1/types.ts';
import type { Concern } from '../review/concern.ts';
import { gainedRights, type Review } from '../review/review.ts';
import { NotInFile } from '../saved/fileLookup.ts';
import type { SavedCluster } from '../saved/read.ts';
import { t } from '../text/translate.ts';
import { loadReview } from './loadEvidence.ts';
import { readOperators } from './readOperators.ts';

// A browser opens six connections, and the user's clicks need some of them.
const AT_ONCE = typeof document === 'undefined' ? { routine: 12, urgent: 12 } : { routine: 3, urgent: 3 };

const maxAgeMs = ({ what, routine }: Need) => (what === 'review' ? 60_000 : routine ? 300_000 : 10_000);

async function answerTo(lookup: Lookup, need: Need): Promise<Answer> {
  switch (need.what) {
    case 'objects': {
      // An API that the cluster lacks has no objects.
      const objects = (await lookup.list(need.query).catch(ignoring(404))) ?? [];
      return { objects: need.query.view === 'brief' ? objects.map(brief) : objects };
    }
    case 'instances': {
      const crd = await lookup.find(Crds, need.crd);
      const kind = crd && kindDefinedBy(crd);
      // A dead conversion webhook fails the list, and is itself found from the CRD.
      const objects = kind && (await lookup.list({ kind, view: 'metadata' }).catch(ignoring(404, 429, 500)));
      return { objects: crd ? [brief(crd), ...(objects ?? [])] : [] };
    }
    case 'log':
      return { log: (await lookup.log(need.request).catch(ignoring(400, 404))) ?? '' };
    case 'review': {
      const plan = await lookup.find(InstallPlans, need.plan.name, need.plan.namespace);
      return { concerns: plan ? concernsOf(await loadReview(lookup, plan)) : [] };
    }
  }
}

/** The gate speaks up only for rights that escalate; the doctor for any that an upgrade adds. */
function concernsOf({ concerns, operators }: Review): Concern[] {
  const widened = operators.filter(({ replaces, permissions }) => replaces && permissions.added.length > 0);
  return [
    ...concerns.filter(({ code }) => code !== 'wider-permissions'),
    ...widened.map(({ csvName, permissions }) => gainedRights(csvName, permissions.added)),
  ];
}

/** Fetches and keeps what the doctor's checks ask for. */
export class Answers {
  private readonly lookup: () => Lookup;
  private readonly known = new Map<string, { answer: Answer; at: number }>();
  private readonly loading = new Set<string>();
  private readonly limits = { routine: pLimit(AT_ONCE.routine), urgent: pLimit(AT_ONCE.urgent) };

  /** `given` answers are never asked for again. */
  constructor(lookup: () => Lookup, given: Record<string, Answer> = {}) {
    this.lookup = lookup;
    for (const [key, answer] of Object.entries(given)) this.known.set(key, { answer, at: Infinity });
  }

  readonly get = (key: string): Answer | undefined => this.known.get(key)?.answer;

  /** Those that have no answer, or an old one, and none on its way. */
  due(needs: Need[]): Need[] {
    const now = Date.now();
    return needs.filter(
      (need) => !this.loading.has(need.key) && now - (this.known.get(need.key)?.at ?? 0) > maxAgeMs(need),
    );
  }

  /** Returns whether any answer is new. */
  async load(needs: Need[]): Promise<boolean> {
    const lookup = this.lookup();
    const read = async (need: Need) => {
      if (!this.loading.has(need.key)) return false;
      const answer = await answerTo(lookup, need).catch((error: unknown) => ({
        unread:
          hasCode(error, 403) && !(error instanceof NotInFile)
            ? t('You may not read this.')
            : messageOf(error),
      }));
      const old = this.get(need.key);
      const isNew = !old || !dequal(old, answer);
      this.known.set(need.key, { answer: isNew ? answer : old, at: Date.now() });
      this.loading.delete(need.key);
      return isNew;
    };
    for (const need of needs) {
      this.loading.add(need.key);
    }
    const reads = needs.map((need) => this.limits[need.routine ? 'routine' : 'urgent'](read, need));
    return (await Promise.all(reads)).includes(true);
  }

  /** Forgets the others, and does not start on those that still wait. */
  keepOnly(needs: Need[]): void {
    const keys = new Set(needs.map(({ key }) => key));
    for (const held of [this.known, this.loading])
      for (const key of held.keys()) if (!keys.has(key)) held.delete(key);
  }
}

export interface Examined extends Diagnosis {
  snapshot: Snapshot;
  scope: Scope;
  answers: Answers;
}

/** Diagnoses until the checks have all that they ask for. */
export async function examine(snapshot: Snapshot, scope: Scope, answers: Answers): Promise<Examined> {
  for (;;) {
    const diagnosis = diagnose(snapshot, scope, answers.get);
    const open = diagnosis.needs.filter(({ key }) => !answers.get(key));
    if (open.length === 0) return { ...diagnosis, snapshot, scope, answers };
    await answers.load(open);
  }
}

export async function examineCluster(
  client: KubeClient,
  namespace?: string,
  upgradeTo?: UpgradeTarget,
): Promise<Examined> {
  const snapshot = await readOperators(client, namespace, [
    ...doctorQueries(namespace),
    ...(namespace ? [{ kind: CatalogSources, namespace }] : []),
  ]);
  const hasClassic = snapshot.servedApis?.has(`${Subscriptions.plural}.${Subscriptions.apiVersion}`) ?? true;
  if (!snapshot.sees(hasClassic ? Subscriptions : ClusterExtensions, namespace)) {
    throw new Error(
      namespace
        ? t('You may not list Subscriptions in {{namespace}}.', { namespace })
        : t('You may not list Subscriptions across the cluster; name a namespace with -n.'),
    );
  }
  return examine(
    snapshot,
    { namespace, upgradeTo, beyondOperators: true },
    new Answers(() => liveLookup(client)),
  );
}

export function examineFile(
  file: SavedCluster,
  namespace?: string,
  upgradeTo?: UpgradeTarget,
): Promise<Examined> {
  const scope = { namespace: namespace ?? file.namespace, upgradeTo, beyondOperators: true };
  return examine(file.snapshot, scope, new Answers(() => file.lookup, file.answers));
}

export async function upgradeBlockers(
  snapshot: Snapshot,
  scope: Scope,
  answers: Answers,
  upgradeTo: UpgradeTarget,
): Promise<Finding[]> {
  const { findings } = await examine(snapshot, { ...scope, upgradeTo }, answers);
  return findings.filter(({ code, severity }) => code === 'blocks-cluster-upgrade' && severity === 'error');
}
