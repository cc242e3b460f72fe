import { ServiceAccounts } from '../../../kube/kinds.ts';
import { nameOf, namespaceOf } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { apiVersionOf, packageByName } from '../../../olm/classic/plans.ts';
import { isMet } from '../../../olm/classic/status/csv.ts';
import { isPlanRunning } from '../../../olm/classic/status/installPlan.ts';
import { Csvs } from '../../../olm/kinds.ts';
import type { Csv, Requirement } from '../../../olm/types.ts';
import { someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Code, type Finding } from '../../finding.ts';
import { planBehind } from '../../neighbourhood.ts';
import { reinstalling, type Repair } from '../../repair.ts';

/** The CSV of another package that owns the ServiceAccount which this one is denied. */
function otherOwner(exam: Examination, csv: Csv, { kind, name }: Requirement): string | undefined {
  if (kind !== ServiceAccounts.kind) return undefined;
  const [account] =
    exam.objects({ kind: ServiceAccounts, namespace: namespaceOf(csv), name, view: 'metadata' }) ?? [];
  return account?.metadata.ownerReferences?.find(
    (owner) =>
      owner.kind === Csvs.kind &&
      owner.name !== csv.spec.replaces &&
      packageByName(owner.name) !== packageByName(nameOf(csv)),
  )?.name;
}

/** Why a CSV stays Pending. Where it can, it checks OLM's word against the cluster, as that is often out of date. */
export function unmetRequirements(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, csvs, checks } = operator;
  if (!csv || csv.status?.reason !== 'RequirementsNotMet') return [];
  const unmet = csv.status.requirementStatus?.filter((requirement) => !isMet(requirement)) ?? [];
  const found = (
    code: Code,
    requirement: Requirement,
    details: Pick<Finding, 'message' | 'remedy'> & { repairs?: Repair[] },
  ) => [
    finding(code, csv, {
      ...details,
      affects: [operator],
      evidence: quote(
        csv,
        `status.requirementStatus, ${requirement.kind} ${requirement.name}`,
        requirement.message,
      ),
    }),
  ];

  const version = unmet.find(({ message }) => message.includes('minKubeVersion'));
  if (version) {
    const [, needed, running] = /\((.*?)\) > server version \((.*?)\)/.exec(version.message) ?? [];
    return found('kubernetes-too-old', version, {
      message: t('{{csvName}} needs Kubernetes {{needed}}, and this cluster runs {{running}}.', {
        csvName: nameOf(csv),
        needed,
        running,
      }),
      remedy: t('Upgrade the cluster, or install an older version of the operator. Do not edit the CSV.'),
    });
  }
  const native = unmet.find(({ message }) => message === 'Native API does not exist');
  if (native) {
    return found('api-missing', native, {
      message: t('{{csv}} needs the API {{kind}} ({{api}}), which this cluster does not serve.', {
        csv: nameOf(csv),
        kind: native.kind,
        api: apiVersionOf(native),
      }),
      remedy: t(
        'Install what provides that API. If Kubernetes has removed it, install a newer version of the operator.',
      ),
    });
  }
  // The plan creates the CSV first, and then what it requires.
  if (isPlanRunning(planBehind(exam, operator))) return [];
  const lasting = checks.csv.some(({ state }) => state === 'failed');
  if (!lasting) return [];
  const halfRun = unmet.find(({ message }) =>
    /owned by another ClusterServiceVersion|installed alongside/.test(message),
  );
  const owner = halfRun && csvs.length === 1 ? otherOwner(exam, csv, halfRun) : undefined;
  if (halfRun && owner) {
    return found('object-conflict', halfRun, {
      message: t(
        '{{csv}} needs ServiceAccount {{name}}, which belongs to another operator here, {{owner}}.',
        {
          csv: nameOf(csv),
          name: halfRun.name,
          owner,
        },
      ),
      remedy: t('Move one of the two to another namespace. A reinstall would only take it from the other.'),
    });
  }
  if (halfRun) {
    const old = csvs.at(-1);
    return found('upgrade-stuck', halfRun, {
      message: t(
        'The plan for {{csv}} ran only halfway: {{kind}} {{name}} still belongs to another version.',
        { csv: nameOf(csv), kind: halfRun.kind, name: halfRun.name },
      ),
      remedy: t(
        'Reinstall {{old}}, and upgrade from there. Do not delete just the old CSV, which is the one that runs.',
        { old: nameOf(old ?? csv) },
      ),
      repairs: reinstalling(operator),
    });
  }
  const rights = unmet.find(({ message }) => message.startsWith('Policy rule not satisfied'));
  if (!rights) return [];
  const rules = (rights.dependents ?? []).flatMap(({ status: state, message = '' }) =>
    state === 'Satisfied' ? [] : [message],
  );
  return found('rbac-forbidden', rights, {
    message: t('ServiceAccount {{name}} has lost rights that {{csv}} asks for: {{rules}}', {
      name: rights.name,
      csv: nameOf(csv),
      rules: someOf(rules, 3),
    }),
    remedy: t('Reinstall at the same version, which puts back its roles and bindings.'),
    repairs: reinstalling(operator),
  });
}
