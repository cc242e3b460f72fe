import { hash } from 'node:crypto';

const ONE_IN = 8;
const choice = process.env.OPERATOR_HUB_SWEEP || '1';

/** `npm run test-sweeps` sets this. Any other value is the seed of a sample. */
export const sweepsAll = choice === 'all';

/** Whether the sweeps over the real catalog visit this package. */
export const isSwept = (packageName: string): boolean =>
  sweepsAll || hash('sha256', `${choice}/${packageName}`, 'buffer').readUint8() % ONE_IN === 0;
