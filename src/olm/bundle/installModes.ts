import type { BundleFacts, InstallMode } from '../../model/bundle.ts';
import { t } from '../../text/translate.ts';

export const INSTALL_MODES = ['AllNamespaces', 'OwnNamespace', 'SingleNamespace', 'MultiNamespace'] as const;

/** OLM's spelling of "every namespace" in a list of targets. */
export const ALL_NAMESPACES = '';

export const supportedModes = (bundle: BundleFacts): InstallMode[] =>
  INSTALL_MODES.filter((mode) =>
    bundle.installModes?.some(({ type, supported }) => type === mode && supported),
  );

export function modeOf(namespace: string, targets: string[]): InstallMode {
  if (targets.length > 1) return 'MultiNamespace';
  if (targets[0] === ALL_NAMESPACES) return 'AllNamespaces';
  return targets[0] === namespace ? 'OwnNamespace' : 'SingleNamespace';
}

/** The first mode that these targets need and the bundle lacks. Several that include its own need two. */
export function missingMode(
  bundle: BundleFacts,
  namespace: string,
  targets: string[],
): InstallMode | undefined {
  const needed = [
    modeOf(namespace, targets),
    ...(targets.includes(namespace) ? ['OwnNamespace' as const] : []),
  ];
  const supported = supportedModes(bundle);
  return needed.find((mode) => !supported.includes(mode));
}

export function targetsFor(mode: InstallMode, namespace: string, watched: string[]): string[] {
  if (mode === 'AllNamespaces') return [ALL_NAMESPACES];
  return mode === 'OwnNamespace' ? [namespace] : [...new Set(watched)].sort();
}

export function modeLabel(mode: InstallMode): string {
  switch (mode) {
    case 'AllNamespaces':
      return t('All namespaces');
    case 'OwnNamespace':
      return t('Own namespace');
    case 'SingleNamespace':
      return t('Single namespace');
    case 'MultiNamespace':
      return t('Multiple namespaces');
  }
}
