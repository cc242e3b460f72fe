import type { ReactNode } from 'react';
import type { Support } from '../../olm/openshift/support.ts';
import { t } from '../../text/translate.ts';
import { StateIcon } from '../components/StateLabel.tsx';

export function SupportSummary({ support: { standing, hasEnded, fitsCluster } }: { support: Support }) {
  return (
    <>
      <div>
        {hasEnded && <StateIcon state="warning" />} {standing}
      </div>
      {fitsCluster === true && <div className="oh-subtle">{t('Made for this OpenShift')}</div>}
      {fitsCluster === false && (
        <div>
          <StateIcon state="warning" /> {t('Not made for this OpenShift')}
        </div>
      )}
    </>
  );
}

export function supportFacts(support: Support | undefined): [string, ReactNode][] {
  if (!support) return [];
  const phases = support.phases.map(({ name, from, until }, index) => (
    <div key={index}>
      {name} <div className="oh-subtle">{`${from} – ${until}`}</div>
    </div>
  ));
  return [
    [t('Support'), <SupportSummary key="support" support={support} />],
    [t('Phases, as its catalog states them'), phases],
    [t('Made for OpenShift'), support.openShiftVersions.join(', ')],
  ];
}
