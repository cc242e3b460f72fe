import { Bullseye, EmptyState, EmptyStateBody, EmptyStateFooter, Spinner } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { Collection } from '../../kube/collection.ts';
import { hasCode, messageOf } from '../../kube/transport.ts';
import { t } from '../../text/translate.ts';

export function Loading() {
  return (
    <Bullseye className="oh-loading">
      <Spinner size="xl" aria-label={t('Loading')} />
    </Bullseye>
  );
}

interface NoticeProps {
  title: string;
  status?: 'danger' | 'warning';
  children?: ReactNode;
  action?: ReactNode;
}

export function Notice({ title, status, children, action }: NoticeProps) {
  return (
    <EmptyState titleText={title} headingLevel="h2" status={status} variant="lg">
      {children && <EmptyStateBody>{children}</EmptyStateBody>}
      {action && <EmptyStateFooter>{action}</EmptyStateFooter>}
    </EmptyState>
  );
}

function Forbidden({ detail }: { detail?: string }) {
  return (
    <Notice title={t('You may not see this')} status="warning">
      <p>{detail}</p>
      <p>{t('Choose or type a namespace that you have access to at the top of the page.')}</p>
    </Notice>
  );
}

/** Why a watch has nothing to show. */
export function Unreadable({ collection: { state, error } }: { collection: Collection }) {
  if (state === 'forbidden') return <Forbidden detail={error} />;
  return state === 'absent' ? (
    <Notice title={t('OLM is not installed on this cluster')} status="warning">
      {t('Install the Operator Lifecycle Manager; this page will notice.')}
    </Notice>
  ) : (
    <Notice title={t('The cluster cannot be reached')} status="danger">
      {error}
    </Notice>
  );
}

export function CatalogError({ error }: { error: unknown }) {
  if (hasCode(error, 403)) return <Forbidden detail={messageOf(error)} />;
  const title = hasCode(error, 404)
    ? t("OLM's package server is not installed on this cluster")
    : hasCode(error, 503)
      ? t("OLM's package server does not answer")
      : t('The catalog cannot be read');
  return (
    <Notice title={title} status="danger">
      {t('This page keeps trying. The last answer was: {{message}}', { message: messageOf(error) })}
    </Notice>
  );
}

export function Crashed({ error }: { error: unknown }) {
  return (
    <Notice title={t('This page could not be shown')} status="danger">
      {messageOf(error)}
    </Notice>
  );
}
