import { memo, useEffect, useState } from 'react';
import { Link } from 'react-router';
import type { PackageSummary } from '../../catalog/summary.ts';
import { stateName, type State } from '../../model/state.ts';
import { t } from '../../text/translate.ts';
import { LetterIcon, PackageIcon } from '../components/PackageIcon.tsx';
import { usePaths } from '../paths.ts';
import type { Install } from './installs.ts';

// So that icons never hold up the text of the tiles.
const ICON_DELAY_MS = 100;

interface Props {
  summary: PackageSummary;
  /** How many catalogs have it. */
  offers: number;
  seenFrom?: string;
  /** Worst first. */
  installs?: Install[];
  inView: boolean;
}

const COLOURS: Partial<Record<State, string>> = { failed: 'red', warning: 'orange', progressing: 'blue' };

/** Trouble, in the words of the Installed list. Else the version that runs, if that is not the one on the tile. */
function badgeOf(installs: Install[], head: string): { text: string; colour: string } {
  for (const { state, version } of installs) {
    const colour = version ? COLOURS[state] : (COLOURS[state] ?? 'blue');
    if (colour) return { text: stateName(state), colour };
  }
  const version = installs.find((install) => install.version !== head)?.version;
  return { text: version ? t('{{version}} installed', { version }) : t('Installed'), colour: 'blue' };
}

export const Tile = memo(function Tile({ summary, offers, seenFrom, installs, inView }: Props) {
  const [wasInView, setWasInView] = useState(false);
  useEffect(() => {
    const timer = inView ? setTimeout(() => setWasInView(true), ICON_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [inView]);
  const { name, title, provider, blurb, version, source, deprecated } = summary;
  const badge = installs && badgeOf(installs, version);
  return (
    <div role="listitem">
      <Link className="oh-tile" title={name} to={usePaths().package(summary)}>
        <div className="oh-tile__head">
          {wasInView ? (
            <PackageIcon id={summary} seenFrom={seenFrom} version={version} />
          ) : (
            <LetterIcon name={name} />
          )}
          <div className="oh-tile__name">
            <div className="oh-tile__title">{title}</div>
            <div className="oh-tile__line oh-subtle">{provider}</div>
          </div>
        </div>
        <div className="oh-tile__blurb">{blurb}</div>
        <div className="oh-tile__foot">
          <span className="oh-tile__line oh-subtle">
            {version} · {offers > 1 ? t('{{offers}} sources', { offers }) : source}
          </span>
          {deprecated && <span className="oh-badge oh-badge--orange">{t('Deprecated')}</span>}
          {badge && <span className={`oh-badge oh-badge--${badge.colour}`}>{badge.text}</span>}
        </div>
      </Link>
    </div>
  );
});
