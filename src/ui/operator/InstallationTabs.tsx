import { lazy, Suspense, type ReactNode } from 'react';
import { imagesOfInstallation } from '../../doctor/imageReport.ts';
import { Deployments } from '../../kube/kinds.ts';
import type { Installation } from '../../model/installation.ts';
import { ALL_NAMESPACES } from '../../olm/bundle/installModes.ts';
import { offeredApisOf } from '../../olm/bundle/wishes.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { Loading } from '../components/PageStates.tsx';
import { UrlTabs } from '../components/UrlTabs.tsx';
import { EventTable } from '../components/tables/EventTable.tsx';
import { Images } from '../doctor/Images.tsx';
import { Instances } from '../instances/Instances.tsx';
import { Initialization } from './Initialization.tsx';
import { PodLogs } from './PodLogs.tsx';

const OperatorAbout = lazy(() => import('./OperatorAbout.tsx'));

interface Props {
  installation: Installation;
  /** Its bundle's, whole. Undefined while it loads, and null if there is none. */
  csv: Csv | null | undefined;
  overview: ReactNode;
  /** The tabs of its own OLM's objects. */
  more: { key: string; title: string; content: ReactNode }[];
}

export const withCsv = (csv: Props['csv'], content: (whole: Csv) => ReactNode): ReactNode =>
  csv ? content(csv) : csv === null ? <p>{t('Known once its bundle can be read.')}</p> : <Loading />;

/** What an operator's page has with either OLM. */
export function InstallationTabs({ installation, csv, overview, more }: Props) {
  const { namespace, apis, provider, pods, progress, running } = installation;
  const targets = installation.targets.length > 0 ? installation.targets : [ALL_NAMESPACES];
  const isAbout = ({ name: about = '' }) =>
    progress.some(
      ({ kind, name }) => about === name || (kind === Deployments.kind && about.startsWith(`${name}-`)),
    );
  const instances =
    csv === null && apis.length > 0 ? (
      <Instances apis={apis} provider={provider} targets={targets} />
    ) : (
      withCsv(csv, (whole) => <Instances apis={offeredApisOf(whole)} provider={provider} targets={targets} />)
    );
  const about = withCsv(csv, (whole) => (
    <Suspense fallback={<Loading />}>
      <OperatorAbout csv={whole} />
    </Suspense>
  ));
  const tabs = [
    { key: 'overview', title: t('Overview'), content: overview },
    { key: 'instances', title: t('Instances'), content: instances },
    { key: 'about', title: t('About'), content: about },
    { key: 'logs', title: t('Logs'), content: <PodLogs pods={pods} /> },
    { key: 'events', title: t('Events'), content: <EventTable namespace={namespace} isAbout={isAbout} /> },
    { key: 'images', title: t('Images'), content: <Images owners={[imagesOfInstallation(installation)]} /> },
    ...more,
  ];
  return (
    <>
      {csv && running && <Initialization csv={csv} provider={provider} targets={targets} />}
      <div>
        <UrlTabs tabs={tabs} />
      </div>
    </>
  );
}
