import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useState } from 'react';
import type { Listing } from '../../catalog/listings.ts';
import { catalogKey, packageKey } from '../../model/package.ts';
import { t } from '../../text/translate.ts';
import { Tile } from './Tile.tsx';
import type { Install } from './installs.ts';
import { useIsChanging } from './useIsChanging.ts';

// In rem, so that tiles grow with the user's font size.
const TILE = { minWidth: 16, height: 10.5, gap: 1 };

const TYPING_PAUSE_MS = 300;

interface Props {
  packages: Listing[];
  query: string;
  seenFrom?: string;
  /** The catalogs that the user has narrowed the tiles to. */
  sources: string[];
  installsOf: (summary: Listing) => Install[] | undefined;
}

interface Layout {
  scroller: HTMLElement | null;
  top: number;
  columns: number;
  rem: number;
}

/** The page scrolls in an element that belongs to the host. */
function measure(grid: HTMLElement): Layout {
  let scroller = grid.parentElement;
  while (scroller && !/auto|scroll/.test(getComputedStyle(scroller).overflowY))
    scroller = scroller.parentElement;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const top = scroller
    ? grid.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop
    : 0;
  const columns = Math.max(1, Math.floor((grid.clientWidth / rem + TILE.gap) / (TILE.minWidth + TILE.gap)));
  return { scroller, top, columns, rem };
}

/** Only the rows in view exist, so neither the DOM nor the icons fetched grow with the catalog. */
export function TileGrid({ packages, query, seenFrom, sources, installsOf }: Props) {
  const [grid, setGrid] = useState<HTMLElement | null>(null);
  const [{ scroller, top, columns, rem }, setLayout] = useState<Layout>({
    scroller: null,
    top: 0,
    columns: 1,
    rem: 16,
  });
  useLayoutEffect(() => {
    if (!grid) return;
    const remeasure = () => setLayout(measure(grid));
    const observer = new ResizeObserver(remeasure);
    remeasure();
    observer.observe(grid);
    return () => observer.disconnect();
  }, [grid]);

  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not in use
  const rows = useVirtualizer({
    count: Math.ceil(packages.length / columns),
    getScrollElement: () => scroller,
    estimateSize: () => (TILE.height + TILE.gap) * rem,
    scrollMargin: top,
    overscan: 1,
  });

  const isTyping = useIsChanging(query, TYPING_PAUSE_MS);
  // Icons are most of the page's bytes. Tiles that fly by, wait out of sight or go with the next key need none.
  const isAtRest = (index: number) => !isTyping && !rows.isScrolling && index <= (rows.range?.endIndex ?? 0);

  return (
    <div
      ref={setGrid}
      className="oh-tiles"
      role="list"
      aria-label={t('Operators')}
      style={{ height: rows.getTotalSize() }}
    >
      {rows.getVirtualItems().map(({ index, start }) => (
        <div
          key={index}
          className="oh-tiles__row"
          style={{
            top: start - top,
            height: `${TILE.height}rem`,
            gap: `${TILE.gap}rem`,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          }}
        >
          {packages.slice(index * columns, (index + 1) * columns).map((summary) => (
            <Tile
              key={packageKey(summary)}
              summary={summary.offers.find((offer) => sources.includes(catalogKey(offer))) ?? summary}
              offers={summary.offers.length}
              seenFrom={seenFrom}
              installs={installsOf(summary)}
              inView={isAtRest(index)}
            />
          ))}
        </div>
      ))}
    </div>
  );
}
