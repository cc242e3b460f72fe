import { memo, useEffect, useState } from 'react';
import { Link } from 'react-router';
import type { PackageSummary } from '../../olm/catalogSummary.ts';
import { t } from '../../text/translate.ts';
import { LetterIcon, PackageIcon } from '../components/PackageIcon.tsx';
import { usePaths } from '../paths.ts';

// So that icons never hold up the text of the tiles.
const ICON_DELAY_MS = 100;

interface Props {
  summary: PackageSummary;
  /** How many catalogs have it. */
  offers: number;
  seenFrom?: string;
  badge?: string;
  inView: boolean;
}

export const Tile = memo(function Tile({ summary, offers, seenFrom, badge, inView }: Props) {
  const [wasInView, setWasInView] = useState(false);
  useEffect(() => {
    const timer = inView ? setTimeout(() => setWasInView(true), ICON_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [inView]);
  const { name, title, provider, blurb, version, source, deprecated } = summary;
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
          {badge && <span className="oh-badge oh-badge--blue">{badge}</span>}
        </div>
      </Link>
    </div>
  );
});
