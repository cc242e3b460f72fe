import { getCACertificates } from 'node:tls';

/** What kubectl trusts when it is given no CA. Node's own list stays, as not every system's holds the public roots. */
export const systemCas = (): string =>
  [...new Set([...getCACertificates('system'), ...getCACertificates('default')])].join('\n');
