import { ActionGroup, Alert, Button, Form, PageSection } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { useState, type FormEvent } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import type { InstallChoices } from '../../actions/install/request';
import type { Step } from '../../actions/plan';
import { runPlan } from '../../actions/runPlan';
import { channelOf, idOf, titleOf } from '../../olm/packages';
import type { PackageManifest } from '../../olm/types';
import { t } from '../../text/translate';
import { LinkButton } from '../components/LinkButton';
import { PageHeader } from '../components/PageHeader';
import { Loading, Unreadable } from '../components/PageStates';
import { Trail } from '../components/Trail';
import { useHost } from '../host';
import { WithPackage } from '../package/WithPackage';
import { usePaths } from '../paths';
import { InstallFields } from './InstallFields';
import { InstallPreview } from './InstallPreview';
import { useInstallReview, type InstallReview } from './useInstallReview';

export default function InstallPage() {
  return <WithPackage>{(manifest) => <Install manifest={manifest} />}</WithPackage>;
}

function Install({ manifest }: { manifest: PackageManifest }) {
  const paths = usePaths();
  const [params] = useSearchParams();
  const [choices, setChoices] = useState<InstallChoices>({ channel: params.get('channel') ?? undefined });
  const review = useInstallReview(manifest, choices);
  const id = idOf(manifest);
  const title = titleOf(id.name, channelOf(manifest)?.currentCSVDesc);
  const trail = (
    <Trail
      links={[
        [t('Catalog'), paths.catalog],
        [title, paths.package(id)],
      ]}
      current={t('Install')}
    />
  );
  return (
    <>
      <PageHeader title={t('Install {{title}}', { title })} breadcrumb={trail} />
      {!review ? (
        <Loading />
      ) : ['absent', 'unreachable'].includes(review.live.main.state) ? (
        <Unreadable collection={review.live.main} />
      ) : (
        <InstallForm
          latest={review}
          choices={choices}
          onChange={(changes) => setChoices((old) => ({ ...old, ...changes }))}
        />
      )}
    </>
  );
}

interface FormProps {
  latest: InstallReview;
  choices: InstallChoices;
  onChange: (changes: InstallChoices) => void;
}

function InstallForm({ latest, choices, onChange }: FormProps) {
  const { client } = useHost();
  const paths = usePaths();
  const navigate = useNavigate();
  const [running, setRunning] = useState<Step>();
  const install = useMutation({ mutationFn: ({ plan }: InstallReview) => runPlan(client, plan, setRunning) });
  const started = install.isPending || install.isSuccess;
  // Once it runs, the install would find its own objects in the way.
  const review = started ? install.variables : latest;
  const { request, blockers, checking, checkError } = review;
  const id = idOf(request.manifest);
  const canInstall = !started && !checking && !checkError && blockers.length === 0;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!canInstall) return;
    install.mutate(review, {
      onSuccess: () => void navigate(paths.operator({ namespace: request.namespace, name: id.name })),
    });
  }

  return (
    <PageSection hasBodyWrapper={false}>
      <Form className="oh-split oh-split--even" onSubmit={submit}>
        <fieldset className="oh-fields" disabled={started}>
          <InstallFields
            request={request}
            snapshot={review.live.snapshot}
            choices={choices}
            onChange={onChange}
          />
        </fieldset>
        <div className="oh-stack">
          <InstallPreview review={review} running={started ? running : undefined} />
          {install.error && (
            <Alert variant="danger" isInline isLiveRegion component="h2" title={t('The install stopped')}>
              {install.error.message}
            </Alert>
          )}
          <ActionGroup className="oh-actions">
            <Button type="submit" isDisabled={!canInstall} isLoading={started}>
              {t('Install')}
            </Button>
            <LinkButton variant="link" to={paths.package(id)}>
              {t('Cancel')}
            </LinkButton>
          </ActionGroup>
        </div>
      </Form>
    </PageSection>
  );
}
