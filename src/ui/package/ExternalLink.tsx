import type { ReactNode } from 'react';

/** Catalogs are untrusted: anything but a web or mail address stays text. */
export function ExternalLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  return /^(https?:\/\/|mailto:)/i.test(href) ? (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : (
    <>{children}</>
  );
}

export const linkList = (links: { name?: string; url?: string }[]): ReactNode[] =>
  links
    .filter(({ url }) => url)
    .map(({ name, url }, index) => (
      <div key={index}>
        <ExternalLink href={url?.trim()}>{name || url}</ExternalLink>
      </div>
    ));
