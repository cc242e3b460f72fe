import {
  Banner,
  Button,
  Masthead,
  MastheadContent,
  MastheadMain,
  Nav,
  NavItem,
  NavList,
  Page,
} from '@patternfly/react-core';
import { AdjustIcon } from '@patternfly/react-icons';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { isNamespaceName } from '../../kube/objects';
import type { Session } from '../../server/protocol';
import { t } from '../../text/translate';
import { NamespaceInput } from '../../ui/components/NamespaceInput';
import { useHost } from '../../ui/host';
import { usePaths } from '../../ui/paths';
import { logOut } from './backend';
import logo from './logo.svg';
import { useDarkTheme } from './useDarkTheme';

const MAIN_ID = 'main';

interface Props {
  session: Session;
  onNamespace: (name: string | undefined) => void;
  children: ReactNode;
}

/** What the console provides around a plugin: navigation, a namespace picker and the theme. */
export function Shell({ session, onNamespace, children }: Props) {
  const paths = usePaths();
  const { pathname } = useLocation();
  useLayoutEffect(() => {
    document.getElementById(MAIN_ID)?.scrollTo(0, 0);
  }, [pathname]);
  const pages = [
    [t('Catalog'), paths.catalog],
    [t('Installed'), paths.installed],
    [t('Approvals'), paths.plans],
  ] as const;
  const masthead = (
    <Masthead display={{ default: 'stack', lg: 'inline' }}>
      <MastheadMain>
        <Link to={paths.catalog} className="oh-brand">
          <img src={logo} alt="" width={28} height={28} />
          {t('Operator Hub')}
        </Link>
      </MastheadMain>
      <MastheadContent className="oh-masthead">
        <Nav variant="horizontal" aria-label={t('Pages')}>
          <NavList>
            {pages.map(([title, path]) => (
              <NavItem key={path} isActive={pathname.startsWith(path)}>
                <Link to={path}>{title}</Link>
              </NavItem>
            ))}
          </NavList>
        </Nav>
        <span className="oh-masthead__cluster oh-subtle">
          {[session.user, session.cluster].filter(Boolean).join(' · ')}
        </span>
        <ScopePicker onNamespace={onNamespace} />
        <ThemeSwitch />
        {session.user && (
          <Button variant="link" isInline onClick={() => void logOut()}>
            {t('Log out')}
          </Button>
        )}
      </MastheadContent>
    </Masthead>
  );
  return (
    <Page masthead={masthead} sidebar={null} mainContainerId={MAIN_ID} isContentFilled>
      {session.notice && <Banner color="purple">{session.notice}</Banner>}
      {children}
    </Page>
  );
}

function ScopePicker({ onNamespace }: Pick<Props, 'onNamespace'>) {
  const { activeNamespace = '' } = useHost();
  const [draft, setDraft] = useState<string>();
  function commit(name: string) {
    setDraft(undefined);
    if (name === '' || isNamespaceName(name)) onNamespace(name || undefined);
  }
  return (
    <div className="oh-masthead__scope">
      <NamespaceInput
        label={t('Scope')}
        placeholder={t('All namespaces')}
        value={draft ?? activeNamespace}
        onChange={setDraft}
        onCommit={commit}
      />
    </div>
  );
}

function ThemeSwitch() {
  const [dark, setDark] = useDarkTheme();
  return (
    <Button
      variant="plain"
      icon={<AdjustIcon />}
      aria-label={dark ? t('Switch to the light theme') : t('Switch to the dark theme')}
      onClick={() => setDark(!dark)}
    />
  );
}
