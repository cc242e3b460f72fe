import type { Kind } from '../kube/kinds.ts';
import type { Side } from '../kube/merge/merge.ts';
import type { Labels, Manifest } from '../kube/objects.ts';
import type { InstallMode } from '../model/bundle.ts';
import type { SourceForm, SourceName } from '../model/source.ts';
import type { PackageIn } from '../olm/intents.ts';
import type { Approval, Subscription } from '../olm/types.ts';

/** An operator by the name of its Subscription, its package or one of its CSVs. */
interface OnOperator {
  namespace: string;
  name: string;
}

/** An edit, for a three-way merge with what is live. `choices` settles what both sides changed, by path. */
export interface Editing<T> {
  base: T;
  wanted: T;
  choices?: Record<string, Side>;
}

/** What a bundle asks for beyond being installed, as far as the user grants it. */
export interface Extras {
  /** Give a new namespace the labels and annotations of the bundle's template. */
  template: boolean;
  monitoring: boolean;
  plugins: string[];
  /** The variables of cloud token authentication. They name an identity, and are no secrets. */
  cloud: Labels;
}

/** What the user said of an install. The rest has defaults. */
export interface InstallChoices {
  channel?: string;
  csv?: string;
  mode?: InstallMode;
  namespace?: string;
  watched?: string[];
  approval?: Approval;
  extras?: Partial<Extras>;
}

export type Settings = Pick<Subscription['spec'], 'channel' | 'config'> & { installPlanApproval: Approval };

export interface ExtensionSettings {
  channels: string[];
  version: string;
}

interface Requests {
  install: InstallChoices &
    PackageIn & {
      /** As `namespace/name`. */
      catalog?: string;
      version?: string;
      /** With Manual approval, ask even before a clean first plan. */
      askIfManual?: boolean;
    };
  /** Without `plan`, the one that `name` waits for. Without `name`, on behalf of all that `plan` installs for. */
  approve: { namespace: string; name?: string; plan?: string };
  change: OnOperator & Editing<Settings>;
  uninstall: OnOperator & {
    deleteInstances?: boolean;
    /** Takes every instance too, wherever it is. */
    deleteCrds?: boolean;
    /** The `revisions` of a backup that the user has saved, or true if one is saved as they agree. */
    backedUp?: boolean | string[];
  };
  reinstall: OnOperator;
  restore: { objects: Manifest[]; keepExisting?: boolean };
  /** `finding` is a `findingId`, `repair` the title of one of its repairs, and `scope` where it was found. */
  repair: { finding: string; repair: string; namespace?: string; scope?: string };
  resume: PackageIn & Pick<Editing<Settings>, 'choices'>;
  undo: PackageIn;
  discard: PackageIn;
  'clear-plans': { namespace: string };
  'switch-plugin': { plugin: string; enabled: boolean };
  'delete-instance': { kind: Kind; namespace?: string; name: string; uid?: string };
  'install-extension': PackageIn & {
    catalog: string;
    /** Without one, any. */
    channel?: string;
    /** Exact, or a range. Without one, it keeps upgrading. */
    version?: string;
    /** Only for a bundle that cannot watch all. */
    watchNamespace?: string;
    /** Only where this OLM v1 still installs as one. */
    serviceAccount?: string;
  };
  'change-extension': { name: string } & Editing<ExtensionSettings>;
  'add-source': { form: SourceForm };
  /** `undoing` marks the request that takes back an edit or an addition. */
  'edit-source': Editing<SourceForm> & { undoing?: boolean };
  'remove-source': SourceName & { undoing?: boolean };
  /** A ClusterCatalog, or one of OpenShift's default sources. */
  'switch-source': SourceName & { enabled: boolean };
}

export type Action = keyof Requests;

export type RequestOf<Each extends Action> = { action: Each } & Requests[Each];

/** All that the user chose, as plain data. */
export type ActionRequest = { [Each in Action]: RequestOf<Each> }[Action];
