import coerce from 'semver/functions/coerce.js';
import lt from 'semver/functions/lt.js';
import { Crds } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type Crd } from '../kube/objects.ts';
import { COPIED_FROM, imagesOf } from '../olm/classic/csv.ts';
import { chosenApproval } from '../olm/gate.ts';
import type { InstallPlan } from '../olm/types.ts';
import { listOf, t } from '../text/translate.ts';
import { note, stop, type Concern } from './concern.ts';
import { changeOf, crdConcerns, type CrdChange } from './crds.ts';
import { objectId, type Evidence, type Incoming } from './evidence.ts';
import { fitConcerns } from './fit.ts';
import { deploymentConcerns, overwriteConcerns } from './overwrites.ts';
import type { PermissionLine } from './permissions.ts';
import { changeOfRights, type RightsChange } from './rights/report.ts';

export interface OperatorReview extends RightsChange {
  csvName: string;
  replaces?: string;
  reason: 'asked' | 'dependency' | 'neighbour';
  crds: CrdChange[];
  images: { added: string[]; removed: string[] };
}

/** What a plan really changes. */
export interface Review {
  plan: InstallPlan;
  operators: OperatorReview[];
  concerns: Concern[];
}

/** `asker` is the Subscription on whose behalf it would be approved. Without one, all are. */
export function reviewPlan(evidence: Evidence, asker?: string): Review {
  const reviewed = evidence.operators.map((incoming) => reviewOperator(incoming, evidence, asker));
  const { absentApis, unread } = evidence;
  const concerns = [
    ...reviewed.flatMap(({ concerns }) => concerns),
    ...(absentApis.length > 0
      ? [
          stop(
            'api-missing',
            t('This cluster does not serve {{apis}}, so the install would fail halfway.', {
              apis: listOf(absentApis),
            }),
          ),
        ]
      : []),
    ...(unread.length > 0
      ? [
          stop(
            'unchecked',
            t('Not checked, because it could not be read: {{what}}.', { what: unread.join('; ') }),
          ),
        ]
      : []),
  ];
  return { plan: evidence.plan, operators: reviewed.map(({ operator }) => operator), concerns };
}

function reviewOperator(incoming: Incoming, evidence: Evidence, asker: string | undefined) {
  const { csvName, csv, installed, manifests = [], subscription } = incoming;
  const crds = manifests
    .filter(({ kind }) => kind === Crds.kind)
    .map((next: Crd) => {
      const live: Crd | undefined = evidence.existing.get(objectId(next));
      const change = changeOf(live, next);
      return { change, concerns: live ? crdConcerns(live, next, change, evidence) : [] };
    });
  const { rbac, plan, targets } = evidence;
  const [oldImages, newImages] = [installed ? imagesOf(installed) : [], csv && imagesOf(csv)];
  const operator: OperatorReview = {
    csvName,
    replaces: installed && nameOf(installed),
    reason: !subscription ? 'dependency' : !asker || nameOf(subscription) === asker ? 'asked' : 'neighbour',
    ...changeOfRights(incoming, rbac, { namespace: namespaceOf(plan), targets }),
    crds: crds.map(({ change }) => change),
    images: {
      added: newImages?.filter((image) => image && !oldImages.includes(image)) ?? [],
      removed: oldImages.filter((image) => newImages?.includes(image) === false),
    },
  };
  const concerns = [
    ...overwriteConcerns(incoming, evidence),
    ...crds.flatMap((crd) => crd.concerns),
    ...deploymentConcerns(incoming, evidence),
    ...fitConcerns(incoming, evidence),
    ...[
      tooOld(incoming, evidence),
      takenForCopy(incoming, evidence),
      unapprovedNeighbour(operator, evidence, asker),
      widerPermissions(operator),
    ].filter((concern) => concern !== undefined),
  ];
  return { operator, concerns };
}

function tooOld({ csv, csvName }: Incoming, { kubernetesVersion }: Evidence): Concern | undefined {
  const [needed, running] = [coerce(csv?.spec.minKubeVersion), coerce(kubernetesVersion)];
  if (!needed || !running || !lt(running, needed)) return undefined;
  const values = { csvName, needed: needed.version, running: running.version };
  return stop(
    'kubernetes-too-old',
    t('{{csvName}} needs Kubernetes {{needed}}, and this cluster runs {{running}}.', values),
  );
}

function takenForCopy({ csv, csvName }: Incoming, { plan }: Evidence): Concern | undefined {
  const { labels = {}, annotations = {} } = csv?.metadata ?? {};
  const home = annotations['olm.operatorNamespace'];
  const mark =
    home !== undefined && home !== namespaceOf(plan)
      ? `olm.operatorNamespace: ${home}`
      : COPIED_FROM in labels && COPIED_FROM;
  if (!mark) return undefined;
  return stop(
    'bundle-unsupported',
    t(
      'The bundle of {{csvName}} carries "{{mark}}", so OLM takes its CSV for a copy and never installs it. Ask its provider to remove that.',
      { csvName, mark },
    ),
  );
}

/** Where all the others chose Automatic, only our own gate held their change up. */
function unapprovedNeighbour(
  { reason, csvName }: OperatorReview,
  { subscriptions }: Evidence,
  asker: string | undefined,
) {
  const heldByOthers = subscriptions.some(
    (other) => nameOf(other) !== asker && chosenApproval(other) === 'Manual',
  );
  return reason === 'neighbour' && heldByOthers ? neighbourChange(csvName) : undefined;
}

export const neighbourChange = (csvName: string): Concern =>
  stop(
    'neighbour-change',
    t("The plan also installs {{csvName}}, a neighbour's change that nobody has approved.", { csvName }),
  );

function widerPermissions({ csvName, replaces, permissions }: OperatorReview): Concern | undefined {
  const escalations = permissions.added.filter(({ escalation }) => escalation);
  return replaces && escalations.length > 0 ? gainedRights(csvName, escalations) : undefined;
}

export const gainedRights = (csvName: string, lines: PermissionLine[]): Concern =>
  note(
    'wider-permissions',
    t('{{csvName}} gains the right to {{rights}}.', {
      csvName,
      rights: lines.map(({ text }) => text).join('; '),
    }),
  );
