import { Alert, Button, PageSection } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { useRef, type DragEvent } from 'react';
import { t } from '../../text/translate.ts';
import { WhenReadable } from '../cluster/WhenReadable.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading } from '../components/PageStates.tsx';
import { HostContext, useHost } from '../host.ts';
import { DiagnosisView } from './DiagnosisView.tsx';
import { useDiagnosis } from './useDiagnosis.ts';

export default function DoctorPage() {
  const host = useHost();
  const { client, activeNamespace } = host;
  const input = useRef<HTMLInputElement>(null);
  const opened = useMutation({
    mutationFn: async (file: File) => (await import('./snapshotFile.ts')).openSnapshot(file),
    gcTime: 0,
  });
  const saved = useMutation({
    mutationFn: async () => (await import('./snapshotFile.ts')).saveSnapshot(client, activeNamespace),
  });
  const show = (files: FileList | null) => files?.[0] && opened.mutate(files[0]);
  const error = opened.error ?? saved.error;

  function onDrop(event: DragEvent) {
    event.preventDefault();
    show(event.dataTransfer.files);
  }

  const actions = (
    <div className="oh-buttons">
      {opened.data ? (
        <Button variant="secondary" onClick={opened.reset}>
          {t('Back to the cluster')}
        </Button>
      ) : (
        <Button variant="secondary" isLoading={saved.isPending} onClick={() => saved.mutate()}>
          {t('Save a snapshot')}
        </Button>
      )}
      <Button variant="secondary" onClick={() => input.current?.click()}>
        {t('Open a snapshot')}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          show(target.files);
          target.value = '';
        }}
      />
    </div>
  );
  const subtitle = opened.data
    ? t('This is the file {{name}}, not your cluster.', { name: opened.variables.name })
    : activeNamespace
      ? t('What is wrong in {{namespace}}, and why.', { namespace: activeNamespace })
      : t('What is wrong, and why. Drop a snapshot here to diagnose that instead.');
  return (
    <div className="oh-fill" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <PageHeader title={t('Doctor')} subtitle={subtitle} actions={actions} />
      {error && (
        <PageSection hasBodyWrapper={false}>
          <Alert variant="danger" role="alert" isInline component="h2" title={error.message} />
        </PageSection>
      )}
      {opened.data ? (
        <HostContext.Provider value={{ ...host, observer: opened.data.observer }}>
          <Diagnosis namespace={opened.data.namespace} repairable={false} />
        </HostContext.Provider>
      ) : opened.isPending ? (
        <Loading />
      ) : (
        <Diagnosis key={activeNamespace} namespace={activeNamespace} repairable />
      )}
    </div>
  );
}

function Diagnosis(props: { namespace?: string; repairable: boolean }) {
  const live = useDiagnosis({ namespace: props.namespace, beyondOperators: true });
  return (
    <WhenReadable live={live}>
      {(diagnosis) => <DiagnosisView diagnosis={diagnosis} {...props} />}
    </WhenReadable>
  );
}
