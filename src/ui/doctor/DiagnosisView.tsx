import { PageSection } from '@patternfly/react-core';
import { useState } from 'react';
import type { Code, Finding, Severity } from '../../doctor/finding.ts';
import { imageReport } from '../../doctor/imageReport.ts';
import type { Examined } from '../../observer/diagnosis.ts';
import { t } from '../../text/translate.ts';
import { Notice } from '../components/PageStates.tsx';
import { UrlTabs } from '../components/UrlTabs.tsx';
import { ShowMore } from '../components/tables/ShowMore.tsx';
import { Findings } from './Findings.tsx';
import { Images } from './Images.tsx';
import { OlmHealth } from './OlmHealth.tsx';
import { UpgradeCheck } from './UpgradeCheck.tsx';

const PAGE = 30;
const LEFTOVERS: Code[] = [
  'leftovers',
  'finalizer-stuck',
  'dead-webhook',
  'dead-api-service',
  'namespace-stuck',
];

interface Props {
  diagnosis: Examined;
  namespace?: string;
  repairable: boolean;
}

export function DiagnosisView({ diagnosis, namespace, repairable }: Props) {
  const { findings, installations, unchecked, checking } = diagnosis;
  const count = (wanted: Severity) => findings.filter(({ severity }) => severity === wanted).length;
  const problems = (
    <div className="oh-stack">
      <FindingList
        findings={findings.filter(({ code }) => code !== 'leftovers')}
        repairable={repairable}
        empty={checking ? t('Nothing found so far') : t('Nothing wrong was found')}
      />
      {unchecked.length > 0 && (
        <section aria-label={t('Not checked')} className="oh-subtle oh-wrap">
          <strong>{t('Not checked')}</strong>
          {unchecked.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </section>
      )}
    </div>
  );
  const leftovers = findings.filter(({ code }) => LEFTOVERS.includes(code));
  return (
    <PageSection hasBodyWrapper={false}>
      <p role="status">
        {t('Operators: {{operators}}. Errors: {{errors}}. Warnings: {{warnings}}.', {
          operators: installations.length,
          errors: count('error'),
          warnings: count('warning'),
        })}{' '}
        {checking && <span className="oh-subtle">{t('Still reading logs and catalogs.')}</span>}
      </p>
      <div>
        <UrlTabs
          tabs={[
            { key: 'findings', title: t('Findings'), content: problems },
            {
              key: 'olm',
              title: t("OLM's health"),
              content: <OlmHealth diagnosis={diagnosis} />,
            },
            {
              key: 'leftovers',
              title: t('Leftovers ({{found}})', { found: leftovers.length }),
              content: (
                <FindingList
                  findings={leftovers}
                  repairable={repairable}
                  empty={t('No leftovers were found')}
                />
              ),
            },
            {
              key: 'upgrade',
              title: t('Cluster upgrade'),
              content: <UpgradeCheck namespace={namespace} repairable={repairable} />,
            },
            {
              key: 'images',
              title: t('Images'),
              content: <AllImages diagnosis={diagnosis} />,
            },
          ]}
        />
      </div>
    </PageSection>
  );
}

const AllImages = ({ diagnosis }: Pick<Props, 'diagnosis'>) => <Images owners={imageReport(diagnosis)} />;

function FindingList({
  findings,
  repairable,
  empty,
}: {
  findings: Finding[];
  repairable: boolean;
  empty: string;
}) {
  const [shown, setShown] = useState(PAGE);
  if (findings.length === 0) return <Notice title={empty} />;
  return (
    <div className="oh-stack">
      <Findings findings={findings.slice(0, shown)} repairable={repairable} />
      <ShowMore hidden={findings.length - shown} onClick={() => setShown(shown + PAGE)} />
    </div>
  );
}
