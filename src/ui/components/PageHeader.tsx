import { Banner, PageSection, Title } from '@patternfly/react-core';
import { useEffect, type ReactNode } from 'react';
import { t } from '../../text/translate.ts';
import { useStaleCollection } from '../cluster/useSnapshot.ts';

interface Props {
  title: string;
  subtitle?: ReactNode;
  icon?: ReactNode;
  breadcrumb?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, subtitle, icon, breadcrumb, actions }: Props) {
  useEffect(() => {
    document.title = t('{{title}} · Operator Hub', { title });
  }, [title]);
  return (
    <>
      <OutOfDate />
      <PageSection hasBodyWrapper={false}>
        {breadcrumb}
        <div className="oh-header">
          {icon}
          <div className="oh-header__text">
            <Title headingLevel="h1">{title}</Title>
            {subtitle && <div className="oh-subtle">{subtitle}</div>}
          </div>
          {actions}
        </div>
      </PageSection>
    </>
  );
}

export function OutOfDate() {
  const stale = useStaleCollection();
  return (
    stale && (
      <Banner status="warning" isSticky role="alert">
        {t('This page is out of date, and is reconnecting. {{reason}}', { reason: stale.error })}
      </Banner>
    )
  );
}
