import which from 'which';

export const findConda = (): string | undefined =>
  ['micromamba', 'mamba', 'conda'].find((client) => which.sync(client, { nothrow: true }));

/** The arguments that make a conda client install these packages from conda-forge alone. */
export const condaCreateArgs = (prefix: string, packages: string[]): string[] => [
  'create',
  '--yes',
  '--quiet',
  '--prefix',
  prefix,
  '--override-channels',
  '--channel',
  'conda-forge',
  ...packages,
];
