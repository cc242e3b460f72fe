import {
  Banner,
  Button,
  Masthead,
  MastheadContent,
  MastheadMain,
  Nav,
  NavItem,
  NavList,
} from '@patternfly/react-core';
import { AdjustIcon } from '@patternfly/react-icons';
import page from '@patternfly/react-styles/css/components/Page/page';
import { lazy, Suspense, useLayoutEffect, type ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { pause } from '../../kube/pause.ts';
import type { Session } from '../../server/protocol.ts';
import { t } from '../../text/translate.ts';
import { usePaths } from '../../ui/paths.ts';
import { logOut } from './backend.ts';
import logo from './logo.svg';
import { useDarkTheme } from './useDarkTheme.ts';

// Its menu need not hold up the first tiles.
const ScopePicker = lazy(() => pause(200).then(() => import('./ScopePicker.tsx')));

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
    [t('Doctor'), paths.doctor],
    [t('Sources'), paths.sources],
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
              <NavItem
                key={path}
                isActive={
                  path ===
                  (/^\/(apis|instances|extensions|ownership)/.test(pathname)
                    ? paths.installed
                    : pathname.slice(0, path.length))
                }
              >
                <Link to={path}>{title}</Link>
              </NavItem>
            ))}
          </NavList>
        </Nav>
        <span className="oh-masthead__cluster oh-subtle">
          {[session.user, session.cluster].filter(Boolean).join(' · ')}
        </span>
        <div className="oh-masthead__scope">
          <Suspense>
            <ScopePicker onNamespace={onNamespace} />
          </Suspense>
        </div>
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
    // PatternFly's Page brings a drawer and a focus trap along.
    <div className={`${page.page} ${page.modifiers.noSidebar}`}>
      {masthead}
      <div className={`${page.pageMainContainer} ${page.modifiers.fill}`}>
        <main id={MAIN_ID} className={page.pageMain} tabIndex={-1}>
          {session.notice && <Banner color="purple">{session.notice}</Banner>}
          {children}
        </main>
      </div>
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
