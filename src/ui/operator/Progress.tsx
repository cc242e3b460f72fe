import { Card, CardBody, CardTitle, ExpandableSection } from '@patternfly/react-core';
import { useState, type ReactNode } from 'react';
import { Crds } from '../../kube/kinds.ts';
import type { Crd } from '../../kube/objects.ts';
import type { Check } from '../../model/state.ts';
import { isWaiting, stepsOf } from '../../olm/classic/plans.ts';
import { isMet } from '../../olm/classic/status/csv.ts';
import { isStepDone } from '../../olm/classic/status/installPlan.ts';
import type { InstallPlan, Requirement } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { StateIcon } from '../components/StateLabel.tsx';
import { SimpleTable } from '../components/tables/SimpleTable.tsx';
import type { OperatorProps } from './StatusSummary.tsx';

/** Each object of an install, in the order in which they come to be. */
export function Progress({ operator: { plan, csv, checks }, snapshot }: OperatorProps) {
  const requirements = csv?.status?.requirementStatus ?? [];
  const later = csv ? undefined : t('Known once the CSV exists.');
  return (
    <div className="oh-stack">
      <Stage title={t('Subscription')} checks={checks.subscription} empty={t('None.')} />
      <Stage
        title={t('InstallPlan')}
        checks={checks.plan}
        empty={csv ? t('None is kept.') : t('OLM has made none yet.')}
      >
        {plan && <PlanSteps plan={plan} />}
      </Stage>
      <Stage title={t('ClusterServiceVersion')} checks={checks.csv} empty={t('Not created yet.')}>
        {requirements.length > 0 && <Requirements requirements={requirements} />}
      </Stage>
      <Stage
        title={t('CRDs and APIs')}
        checks={checks.apis}
        empty={later ?? t('This operator declares none.')}
        more={({ name }) => describeVersions(snapshot.get(Crds, name))}
      />
      <Stage
        title={t('Deployments and pods')}
        checks={checks.workloads.toReversed()}
        empty={later ?? t('This operator declares none.')}
      />
    </div>
  );
}

function describeVersions(crd: Crd | undefined): string | undefined {
  const versions = crd?.spec?.versions?.map(({ name, served, storage }) =>
    !served ? t('{{name}} (not served)', { name }) : storage ? t('{{name}} (stored)', { name }) : name,
  );
  return versions && t('Versions: {{versions}}.', { versions: versions.join(', ') });
}

interface StageProps {
  title: string;
  checks: Check[];
  empty: string;
  more?: (check: Check) => string | undefined;
  children?: ReactNode;
}

export function Stage({ title, checks, empty, more, children }: StageProps) {
  return (
    <Card isCompact component="section" aria-label={title}>
      <CardTitle component="h2">{title}</CardTitle>
      <CardBody className="oh-checks">
        {checks.length === 0 && <p className="oh-subtle">{empty}</p>}
        {checks.map((check, index) => (
          <div key={index} className="oh-check">
            <StateIcon state={check.state} />
            <div className="oh-wrap">
              <span className="oh-subtle">{check.kind === Crds.kind ? 'CRD' : check.kind}</span>{' '}
              <strong>{check.name}</strong>
            </div>
            <div className="oh-wrap">
              {check.message} {more?.(check)}
            </div>
          </div>
        ))}
        {children}
      </CardBody>
    </Card>
  );
}

/** Open while there is something to watch, until the user decides otherwise. */
function Details({
  title,
  interesting,
  children,
}: {
  title: string;
  interesting: boolean;
  children: ReactNode;
}) {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? interesting;
  return (
    <ExpandableSection toggleText={title} isExpanded={open} onToggle={(_event, next) => choose(next)}>
      {open && children}
    </ExpandableSection>
  );
}

export function PlanSteps({ plan }: { plan: InstallPlan }) {
  const steps = stepsOf(plan);
  const rows = steps.map(({ resource, resolving, status }, index) => ({
    key: String(index),
    cells: [
      resource.kind,
      <span key="name" className="oh-wrap">
        {resource.name}
      </span>,
      resolving,
      status !== 'Unknown' ? status : isWaiting(plan) ? t('Waiting') : t('Not done'),
    ],
  }));
  const title = t('Steps: {{done}} of {{total}} done', {
    done: steps.filter(isStepDone).length,
    total: steps.length,
  });
  return (
    <Details title={title} interesting={plan.status?.phase !== 'Complete'}>
      <SimpleTable label={t('Steps')} columns={[t('Kind'), t('Name'), t('For'), t('Status')]} rows={rows} />
    </Details>
  );
}

function Requirements({ requirements }: { requirements: Requirement[] }) {
  const rows = requirements.map(({ kind, name, status, message, dependents = [] }, index) => ({
    key: String(index),
    cells: [
      kind,
      name,
      status,
      <span key="message" className="oh-wrap">
        {[
          message,
          ...dependents.filter((rule) => rule.status !== 'Satisfied').map((rule) => rule.message),
        ].join(' ')}
      </span>,
    ],
  }));
  const title = t('Requirements, as OLM last checked them: {{met}} of {{total}} met', {
    met: requirements.filter(isMet).length,
    total: requirements.length,
  });
  return (
    <Details title={title} interesting={!requirements.every(isMet)}>
      <SimpleTable
        label={t('Requirements')}
        columns={[t('Kind'), t('Name'), t('Status'), t('Message')]}
        rows={rows}
      />
    </Details>
  );
}
