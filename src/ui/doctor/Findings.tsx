import { Alert, Button, ExpandableSection } from '@patternfly/react-core';
import { Link } from 'react-router';
import { describeSubject, findingId, type Finding } from '../../doctor/finding.ts';
import { installationKey } from '../../model/installation.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { useDialog } from '../components/DialogLayer.tsx';
import { usePaths } from '../paths.ts';
import { RepairDialog } from './RepairDialog.tsx';
import { codeTitle } from './codeTitle.ts';

const VARIANTS = { error: 'danger', warning: 'warning', info: 'info' } as const;
const SHOWN_OPERATORS = 20;

export const isOfOlmItself = ({ code }: Finding): boolean =>
  code === 'olm-down' || code === 'package-server-down';

interface Props {
  findings: Finding[];
  /** False for a saved snapshot, whose objects are not this cluster's. */
  repairable?: boolean;
  /** What the page has just said, and so is not repeated. */
  said?: string;
}

export function Findings({ findings, repairable = true, said = '' }: Props) {
  return findings.map((found) => (
    <FindingAlert key={findingId(found)} found={found} repairable={repairable} said={said} />
  ));
}

function FindingAlert({ found, repairable, said }: { found: Finding; repairable: boolean; said: string }) {
  const { code, severity, subject, message, remedy, evidence, affects, repairs } = found;
  const paths = usePaths();
  const showDialog = useDialog();
  const awaitsReview = subject.kind === InstallPlans.kind && repairs.length === 0 && severity !== 'error';
  const title = (
    <span className="oh-wrap">
      {codeTitle(code)}: {describeSubject(subject)}
    </span>
  );
  return (
    <section aria-label={findingId(found)}>
      <Alert variant={VARIANTS[severity]} isInline component="h2" title={title}>
        <div className="oh-checks oh-wrap">
          {!said.endsWith(message) && <p>{message}</p>}
          {affects.length > (said ? 1 : 0) && (
            <p className="oh-buttons">
              <span className="oh-subtle">{t('Concerns')}</span>
              {affects.slice(0, SHOWN_OPERATORS).map((operator) =>
                repairable ? (
                  <Link key={installationKey(operator)} to={paths.operator(operator)}>
                    {installationKey(operator)}
                  </Link>
                ) : (
                  <span key={installationKey(operator)}>{installationKey(operator)}</span>
                ),
              )}
              {affects.length > SHOWN_OPERATORS &&
                t('{{rest}} more', { rest: affects.length - SHOWN_OPERATORS })}
            </p>
          )}
          <p>
            <strong>{t('Remedy')}</strong> {remedy}
          </p>
          {evidence.length > 0 && (
            <ExpandableSection toggleText={t('Evidence')}>
              {evidence.map(({ source, text }) => (
                <div key={text}>
                  <div className="oh-subtle">{source}</div>
                  <pre className="oh-quote">{text}</pre>
                </div>
              ))}
            </ExpandableSection>
          )}
          {repairable && (repairs.length > 0 || awaitsReview) && (
            <div className="oh-buttons">
              {repairs.map((repair) => (
                <Button
                  key={repair.title}
                  variant="secondary"
                  size="sm"
                  onClick={() =>
                    showDialog((close) => <RepairDialog found={found} repair={repair} onClose={close} />)
                  }
                >
                  {repair.title}
                </Button>
              ))}
              {awaitsReview && <Link to={paths.planNamed(subject)}>{t('Review the plan')}</Link>}
            </div>
          )}
        </div>
      </Alert>
    </section>
  );
}
