import { Alert, AlertActionLink, PageSection } from '@patternfly/react-core';
import { useState } from 'react';
import { planCancel } from '../../actions/cancel.ts';
import { readIntent, type Intent, type IntentOf } from '../../actions/intent.ts';
import { proposeResume } from '../../actions/resume.ts';
import { ConfigMaps } from '../../kube/kinds.ts';
import { intentsQuery } from '../../olm/gate.ts';
import { t } from '../../text/translate.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { ActionDialog } from './ActionDialog.tsx';
import { ReinstallDialog } from './ReinstallDialog.tsx';
import { UninstallDialog } from './UninstallDialog.tsx';
import { useOnce } from './useOnce.ts';

interface Chosen {
  intent: Intent;
  cancel: boolean;
}

function titleOf({ action, packageName: name, namespace }: Intent): string {
  const titles = {
    install: t('Installing {{name}} in {{namespace}} has not finished', { name, namespace }),
    change: t('Changing {{name}} in {{namespace}} has not finished', { name, namespace }),
    uninstall: t('Uninstalling {{name}} from {{namespace}} has not finished', { name, namespace }),
    reinstall: t('Reinstalling {{name}} in {{namespace}} has not finished', { name, namespace }),
  };
  return titles[action];
}

/** Actions whose saved intent is still there: running elsewhere, or cut short. */
export function Unfinished({ namespace, name }: { namespace?: string; name?: string }) {
  const { snapshot } = useSnapshot([intentsQuery(namespace)]);
  const [chosen, choose] = useState<Chosen>();
  const intents = snapshot
    .list(ConfigMaps)
    .flatMap((configMap) => readIntent(configMap) ?? [])
    .filter(({ packageName, subscription }) => !name || name === packageName || name === subscription);
  return (
    <>
      {intents.map((intent) => {
        const atGate = intent.action === 'install' || intent.action === 'change';
        const links = (
          <>
            <AlertActionLink onClick={() => choose({ intent, cancel: false })}>{t('Resume')}</AlertActionLink>
            {atGate && (
              <AlertActionLink onClick={() => choose({ intent, cancel: true })}>
                {t('Cancel it')}
              </AlertActionLink>
            )}
          </>
        );
        return (
          <PageSection key={titleOf(intent)} hasBodyWrapper={false}>
            <Alert variant="warning" isInline component="h2" title={titleOf(intent)} actionLinks={links}>
              {t('It may still be running in another tab or terminal.')}{' '}
              {atGate && t('Until it ends, it holds up the upgrades of its whole namespace.')}
            </Alert>
          </PageSection>
        );
      })}
      {chosen && <ResumeDialog {...chosen} onClose={() => choose(undefined)} />}
    </>
  );
}

function ResumeDialog({ intent, cancel, onClose }: Chosen & { onClose: () => void }) {
  const target = { namespace: intent.namespace, name: intent.packageName, onClose };
  if (intent.action === 'uninstall') return <UninstallDialog {...target} />;
  return intent.action === 'reinstall' ? (
    <ReinstallDialog {...target} />
  ) : (
    <GateDialog intent={intent} cancel={cancel} onClose={onClose} />
  );
}

function GateDialog({
  intent,
  cancel,
  onClose,
}: {
  intent: IntentOf<'install' | 'change'>;
  cancel: boolean;
  onClose: () => void;
}) {
  const { data, error } = useOnce(async (client) =>
    cancel ? { plan: await planCancel(client, intent), concerns: [] } : proposeResume(client, intent),
  );
  return (
    <ActionDialog
      title={titleOf(intent)}
      verb={cancel ? t('Cancel it') : t('Resume')}
      proposal={data}
      error={error}
      onClose={onClose}
    />
  );
}
