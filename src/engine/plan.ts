import { ConfigMaps, type Kind } from '../kube/kinds.ts';
import type { KubeObject, Manifest } from '../kube/objects.ts';
import type { SourceName } from '../model/source.ts';
import { intentName, type PackageIn } from '../olm/intents.ts';
import type { InstallPlan } from '../olm/types.ts';
import { t } from '../text/translate.ts';
import { intentConfigMap, type Intent } from './intent.ts';

/** The names that `--step` takes and `--json` prints. */
export type StepName =
  | 'approval'
  | 'configuration'
  | 'crds'
  | 'csv'
  | 'edits'
  | 'extension'
  | 'finish'
  | 'hold'
  | 'instance'
  | 'instances'
  | 'intent'
  | 'monitoring'
  | 'namespace'
  | 'old-csv'
  | 'old-subscription'
  | 'operator-group'
  | 'owners'
  | 'packages'
  | 'plans'
  | 'plugins'
  | 'readiness'
  | 'recheck'
  | 'repair'
  | 'settings'
  | 'source'
  | 'subscription'
  | 'upgrades';

/** An object that must exist before a step runs, or be `gone`, and the step that sees to that. */
export interface Prerequisite {
  step: StepName;
  kind: Kind;
  namespace?: string;
  /** Without a name, any object of the kind will do. */
  name?: string;
  gone?: { uid?: string };
}

/** An object as the user saw it. Its UID keeps a write from reaching a later one of the same name. */
export interface Seen {
  kind: Kind;
  object: KubeObject;
}

export interface Doomed extends Seen {
  /** For a CRD: the kind that it defines, of which nothing may be left. */
  emptyOf?: Kind;
}

export interface OnSubscription {
  namespace: string;
  subscription: string;
}

/** What a reinstall takes across the deletion. */
export interface Keeping extends PackageIn, OnSubscription {
  /** The old Subscription, while it exists. */
  subscriptionUid?: string;
  /** What OLM will write anew from the bundle. It is copied, and put back over that. */
  copied: Seen[];
  /** What nobody would make again. It is taken from its owners, so that it stays. */
  detached: Seen[];
  /** The old install's plan, whose bundle tells the CSV's edits from its defaults. */
  plan?: InstallPlan;
}

export type Write =
  /** One that exists must already have the same value in the spec fields named by `same`. For `held`, see `subscribeHeld`. */
  | { do: 'create'; kind: Kind; object: Manifest; same?: string[]; onlyOne?: boolean; held?: boolean }
  | ({ do: 'patch'; patch: object; afterMs?: number } & Seen)
  /**
   * Also waits for `takes`, which their controller deletes, and `awaitGone`, which they own. `csvsOf` is set where
   * they are all the CSVs of that package, and `keeping` where a reinstall deletes them.
   */
  | {
      do: 'delete';
      objects: Doomed[];
      takes?: Doomed[];
      awaitGone?: Doomed[];
      csvsOf?: PackageIn;
      keeping?: Keeping;
    }
  /** `secret` is the part of the request that must not go into a ConfigMap. */
  | { do: 'save-intent'; intent: Intent; secret?: object }
  | ({ do: 'finish' } & PackageIn)
  /** Waits until a catalog answers and its packages are listed. */
  | { do: 'await-source'; source: SourceName }
  | { do: 'await-extension'; extension: string }
  /** Fails unless the extension has just these CRDs, and none of them has an object. */
  | { do: 'expect-empty'; extension: string; crds: string[] }
  | { do: 'switch-plugin'; plugin: string; enabled: boolean }
  | ({ do: 'touch' } & Seen)
  /** Diagnoses until the finding has gone. */
  | { do: 'recheck'; namespace?: string; findingId: string }
  /**
   * `stale` are those known so far. `uninstalled` then checks that nothing of the package is left. `waitingFor`
   * takes instead the unapproved plans of that Subscription.
   */
  | ({
      do: 'clear-plans';
      csvNames: string[];
      stale?: InstallPlan[];
      uninstalled?: boolean;
      waitingFor?: string;
      afterMs?: number;
    } & PackageIn)
  /** Approves the very revision of a plan that the user reviewed. */
  | { do: 'approve'; plan: InstallPlan }
  /**
   * Waits for the Subscription's plan, checks it and approves it. `optional` if OLM may make none.
   * `outdated` names a plan for its previous channel, which is deleted instead. `mayNarrow` where the
   * OperatorGroup was made for this install, in a mode that nobody chose.
   */
  | ({
      do: 'gate';
      expect: 'install' | 'upgrade' | 'optional';
      alwaysAsk?: boolean;
      mayNarrow?: boolean;
      outdated?: string;
    } & OnSubscription)
  | ({ do: 'open-gate' } & OnSubscription)
  | ({ do: 'await-ready' } & OnSubscription)
  | ({ do: 'keep' } & Keeping)
  | ({ do: 'resubscribe'; csv: string } & PackageIn & OnSubscription)
  /** Puts edits back over the bundle's defaults: those given, or else those that `keep` saved. */
  | ({ do: 'put-back'; edits?: Manifest[] } & PackageIn & OnSubscription)
  /** Gives what `keep` detached its owners again. */
  | ({ do: 'reattach' } & PackageIn)
  /** Creates objects from a backup. Of those that exist, it replaces `overwrite` and leaves `leave`. */
  | { do: 'put'; objects: Manifest[]; overwrite: KubeObject[]; leave: KubeObject[] }
  /** Gives objects from a backup the owners that it records. */
  | { do: 'link'; objects: Manifest[] };

/** A named write. Each kind of write checks its own effect, and does nothing where that is already so. */
export type Step = Write & { name: StepName; title: string; needs?: Prerequisite[] };

export type StepOf<Do extends Write['do']> = Extract<Step, { do: Do }>;

export const uidOf = ({ metadata }: KubeObject): string => metadata.uid ?? '';

/** No step where there is nothing to delete. */
export const removalStep = (
  name: StepName,
  title: string,
  objects: Doomed[],
  needs: Prerequisite[] = [],
): StepOf<'delete'>[] => (objects.length > 0 ? [{ name, title, do: 'delete', objects, needs }] : []);

export const createdBy = (steps: Step[]): Manifest[] =>
  steps.flatMap((step) => {
    if (step.do === 'save-intent') return [{ ...intentConfigMap(step.intent) }];
    return step.do === 'create' ? [step.object] : [];
  });

export const intentStep = (intent: Intent, secret?: object): Step => ({
  name: 'intent',
  title: t('Record this action in ConfigMap {{name}}, so that it can be resumed', {
    name: intentName(intent.packageName),
  }),
  do: 'save-intent',
  intent,
  secret,
});

/** For a step after which only the saved intent can tell what is left to do. */
export const needsIntent = ({ namespace, packageName }: PackageIn): Prerequisite => ({
  step: 'intent',
  kind: ConfigMaps,
  namespace,
  name: intentName(packageName),
});

export const finishStep = ({ namespace, packageName }: PackageIn): Step => ({
  name: 'finish',
  title: t('Delete ConfigMap {{name}}', { name: intentName(packageName) }),
  do: 'finish',
  namespace,
  packageName,
});
