import { catalogKey, deprecationIn, type Package } from '../../model/package.ts';
import { note, type Concern } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';

/** The one offer of a package to install from. `catalog` is the one that the user named. */
export function soleOffer<T extends Package>(offers: T[], name: string, catalog?: string): T {
  const [offer, second] = offers;
  if (second)
    throw new Error(
      t('{{catalogs}} all offer {{name}}; choose one with --catalog.', {
        name,
        catalogs: listOf(offers.map(catalogKey)),
      }),
    );
  if (offer) return offer;
  throw new Error(
    catalog
      ? t('Catalog {{catalog}} offers no package {{name}}', { catalog, name })
      : t('No catalog offers a package {{name}}.', { name }),
  );
}

export function deprecationConcerns(...chosen: Parameters<typeof deprecationIn>): Concern[] {
  const message = deprecationIn(...chosen);
  return message === undefined ? [] : [note('deprecated', t('Deprecated: {{message}}', { message }))];
}
