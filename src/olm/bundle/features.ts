import type { Labels } from '../../kube/objects.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { isLooselyTrue, looseList } from './annotations.ts';

const LABELS = {
  disconnected: () => t('Disconnected'),
  'fips-compliant': () => t('Designed for FIPS'),
  'proxy-aware': () => t('Proxy-aware'),
  'tls-profiles': () => t('TLS profiles'),
  cnf: () => t('Cloud-native network function'),
  cni: () => t('Container network interface'),
  csi: () => t('Container storage interface'),
  'token-auth-aws': () => t('AWS token authentication'),
  'token-auth-azure': () => t('Azure token authentication'),
  'token-auth-gcp': () => t('GCP token authentication'),
};

export type Feature = keyof typeof LABELS;

const OLDER_NAMES = new Map([
  ['fips', 'fips-compliant'],
  ['proxy', 'proxy-aware'],
]);

/** A feature's own annotation overrides the older list. */
export function featuresOf(annotations: Labels): Feature[] {
  const listed = looseList(annotations['operators.openshift.io/infrastructure-features']?.toLowerCase()).map(
    (name) => OLDER_NAMES.get(name) ?? name,
  );
  return Object.keys(LABELS)
    .filter(isFeature)
    .filter((feature) => {
      const stated = annotations[`features.operators.openshift.io/${feature}`];
      return stated ? isLooselyTrue(stated) : listed.includes(feature);
    });
}

export const isFeature = (name: string): name is Feature => Object.hasOwn(LABELS, name);

export const featureLabel = (feature: Feature): string => LABELS[feature]();

const ENGINES = ['OpenShift Kubernetes Engine', 'OpenShift Virtualization Engine'];
const EDITIONS = [...ENGINES, 'OpenShift Container Platform', 'OpenShift Platform Plus'];

export const SEPARATE_SUBSCRIPTION = 'separate';

export const subscriptionsNeeded = (annotations: Labels): string[] =>
  looseList(annotations['operators.openshift.io/valid-subscription']);

/** What either engine includes, the other does too. Some bundles write that none is needed. */
export const editionsOf = (annotations: Labels): string[] =>
  distinct(
    subscriptionsNeeded(annotations)
      .filter((name) => !/^(none|no\b|not required)/i.test(name))
      .flatMap((name) =>
        ENGINES.includes(name) ? ENGINES : EDITIONS.includes(name) ? name : SEPARATE_SUBSCRIPTION,
      ),
  );
