import { ActionGroup, Button, Form, PageSection } from '@patternfly/react-core';
import { useState, type FormEvent } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import type { InstallChoices } from '../../engine/request.ts';
import { channelOf, titleOf, type Package } from '../../model/package.ts';
import { isClassicPackage, type ClassicPackage } from '../../olm/classic/package.ts';
import { t } from '../../text/translate.ts';
import { useConcerns } from '../actions/Concerns.tsx';
import { ChangedAlert } from '../actions/Steps.tsx';
import { Unfinished } from '../actions/Unfinished.tsx';
import { useAction } from '../actions/useAction.ts';
import { LinkButton } from '../components/LinkButton.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Loading, Unreadable } from '../components/PageStates.tsx';
import { Trail } from '../components/Trail.tsx';
import { InstallExtension } from '../extension/InstallExtension.tsx';
import { WithPackage } from '../package/WithPackage.tsx';
import { usePaths } from '../paths.ts';
import { InstallFields } from './InstallFields.tsx';
import { InstallPreview } from './InstallPreview.tsx';
import { InstallRun } from './InstallRun.tsx';
import { choicesIn, paramsOf } from './choicesInUrl.ts';
import { useInstallReview, type InstallReview } from './useInstallReview.ts';

export default function InstallPage() {
  return <WithPackage>{(offer) => <Install offer={offer} />}</WithPackage>;
}

function Install({ offer }: { offer: Package }) {
  const paths = usePaths();
  const title = titleOf(offer.name, channelOf(offer)?.bundle);
  const isClassic = isClassicPackage(offer);
  const links: [string, string][] = [
    [t('Catalog'), paths.catalog],
    [title, paths.package(offer)],
  ];
  return (
    <>
      <PageHeader
        title={t('Install {{title}}', { title })}
        subtitle={!isClassic && t('With OLM v1')}
        breadcrumb={<Trail links={links} current={t('Install')} />}
      />
      {isClassic ? <InstallClassic offer={offer} /> : <InstallExtension offer={offer} />}
    </>
  );
}

function InstallClassic({ offer }: { offer: ClassicPackage }) {
  const [params] = useSearchParams();
  const [choices, setChoices] = useState(() => choicesIn(params));
  const review = useInstallReview(offer, choices);
  if (!review) return <Loading />;
  if (['absent', 'unreachable'].includes(review.live.main.state))
    return <Unreadable collection={review.live.main} />;
  const change = (changes: InstallChoices) =>
    setChoices((old) => ({ ...old, ...changes, extras: { ...old.extras, ...changes.extras } }));
  return <InstallForm review={review} onChange={change} />;
}

interface FormProps {
  review: InstallReview;
  onChange: (changes: InstallChoices) => void;
}

// Once past these, the operator is installed, and its own page tells best how it fares.
const AFTER_THE_GATE = ['upgrades', 'plugins', 'readiness', 'finish'];

function InstallForm({ review, onChange }: FormProps) {
  const paths = usePaths();
  const navigate = useNavigate();
  const [, setParams] = useSearchParams();
  const { request, checking, checkError, live } = review;
  const { proposal, hasChanged, state, start, reset } = useAction(review.proposal);
  const {
    refusal: refusals = [],
    stop: stops = [],
    note: notes = [],
  } = Object.groupBy(proposal?.concerns ?? [], ({ level }) => level);
  const blockers = [
    ...review.blockers,
    ...refusals.filter(({ message }) => !review.blockers.some((seen) => seen.message === message)),
  ];
  const { cleared, alerts } = useConcerns(blockers.length > 0 ? [] : [...stops, ...notes]);
  // Once it runs, the form's defaults would shift with the objects that it makes.
  const [submitted, setSubmitted] = useState(request);
  if (state) return <InstallRun request={submitted} state={state} onBack={reset} />;
  const canInstall = proposal !== undefined && !checking && !checkError && blockers.length === 0 && cleared;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!proposal || !canInstall) return;
    setSubmitted(request);
    setParams(paramsOf(request), { replace: true });
    start({
      // Whoever may not approve could wait for ever, and the operator's page shows for what.
      skipReadiness: !proposal.steps.some(({ name }) => name === 'approval'),
      onEnd(ending) {
        if (ending.state !== 'done' && !AFTER_THE_GATE.includes(ending.step ?? '')) return;
        void navigate(paths.operator({ namespace: request.namespace, name: request.subscription }));
      },
    });
  }

  return (
    <>
      <Unfinished namespace={live.onlyIn && request.namespace} name={request.offer.name} />
      <PageSection hasBodyWrapper={false}>
        <Form className="oh-split oh-split--even" onSubmit={submit}>
          <div className="oh-fields">
            <InstallFields request={request} snapshot={live.snapshot} onChange={onChange} />
          </div>
          <div className="oh-stack">
            {hasChanged && <ChangedAlert />}
            <InstallPreview review={review} steps={proposal?.steps ?? review.outline} blockers={blockers} />
            {alerts}
            <ActionGroup className="oh-actions">
              <Button type="submit" isDisabled={!canInstall}>
                {t('Install')}
              </Button>
              <LinkButton variant="link" to={paths.package(request.offer)}>
                {t('Cancel')}
              </LinkButton>
            </ActionGroup>
          </div>
        </Form>
      </PageSection>
    </>
  );
}
