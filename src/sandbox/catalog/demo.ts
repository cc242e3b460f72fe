import { SIMULATE } from '../kubelet/podStatus.ts';
import type { Invention } from './invent.ts';

const features = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`features.operators.openshift.io/${name}`, 'true']));
const suggests = (namespace: string) => ({ 'operatorframework.io/suggested-namespace': namespace });

const UPGRADES = { stable: ['1.0.0', '1.1.0', '1.2.0'], fast: ['1.2.0', '2.0.0'] };

type Row = [title: string, category: string, blurb: string, extras?: Partial<Invention>];

// prettier-ignore
const BY_PROVIDER: Record<string, Row[]> = {
  'Example Data': [
    ['Alder Postgres', 'Database', 'PostgreSQL clusters with failover, backups and point-in-time recovery.', { kinds: ['PostgresCluster', 'PostgresBackup'], channels: UPGRADES, capability: 'Auto Pilot', keywords: ['postgresql', 'sql'], annotations: features('disconnected', 'fips-compliant') }],
    ['Burrow Cache', 'Database', 'An in-memory key-value store, sharded and replicated.', { channels: UPGRADES, capability: 'Seamless Upgrades', keywords: ['redis'] }],
    ['Cairn Documents', 'Database', 'A document database that runs beside the applications that use it.', { modes: ['OwnNamespace', 'SingleNamespace'] }],
    ['Delta Ledger', 'Database, Big Data', 'A column store for analytics over billions of rows.', { capability: 'Full Lifecycle' }],
    ['Eddy Streams', 'Streaming & Messaging', 'Partitioned event logs, with topics and users as resources.', { kinds: ['Broker', 'Topic'], channels: UPGRADES, capability: 'Deep Insights', keywords: ['kafka'] }],
    ['Eddy Connect', 'Streaming & Messaging', 'Moves data between Eddy Streams and your databases. Brings Eddy Streams with it.', { requires: 'eddy-streams' }],
    ['Ferry Queue', 'Streaming & Messaging', 'Work queues with retries and dead letters.', { deprecated: 'Ferry Queue gets no more releases. Move to Eddy Streams.' }],
    ['Gleaner Search', 'Big Data', 'Full-text search indexes that rebalance as they grow.', { capability: 'Seamless Upgrades' }],
    ['Harrow Batch', 'Big Data', 'Schedules distributed batch jobs across spare capacity.'],
  ],
  'Example Security': [
    ['Keyring Certificates', 'Security', 'Issues and renews TLS certificates for every workload.', { kinds: ['Issuer', 'Certificate'], modes: ['AllNamespaces'], channels: UPGRADES, capability: 'Full Lifecycle', keywords: ['tls', 'acme'], annotations: { ...suggests('keyring-system'), ...features('proxy-aware', 'tls-profiles') } }],
    ['Latch Secrets', 'Security', 'Keeps Secrets in step with an external vault.', { annotations: features('token-auth-aws', 'token-auth-azure', 'token-auth-gcp') }],
    ['Moat Policy', 'Security', 'Admission rules, written once and audited continuously.', { modes: ['AllNamespaces'], capability: 'Deep Insights' }],
    ['Nightwatch Scanner', 'Security', 'Scans running images for known flaws. Its pod crashes, to show how that is reported.', { annotations: { [SIMULATE]: 'crash-loop' } }],
    ['Porter Identity', 'Security', 'Single sign-on, with realms and clients as resources.', { modes: ['OwnNamespace'], keywords: ['oidc', 'sso'] }],
  ],
  'Example Observability': [
    ['Beacon Metrics', 'Monitoring', 'Scrapes, stores and alerts on time series.', { kinds: ['Collector', 'AlertRule'], channels: UPGRADES, capability: 'Deep Insights', keywords: ['prometheus'], annotations: suggests('monitoring') }],
    ['Beacon Dashboards', 'Monitoring', 'Dashboards as resources. Brings Beacon Metrics with it.', { requires: 'beacon-metrics' }],
    ['Inkwell Logs', 'Logging & Tracing', 'Collects container logs and routes them by label.', { capability: 'Seamless Upgrades', annotations: features('disconnected') }],
    ['Skein Traces', 'Logging & Tracing', 'Distributed tracing with tail-based sampling.', { keywords: ['opentelemetry'] }],
    ['Tally Costs', 'Monitoring', 'Shows what each namespace costs. Its image cannot be pulled, to show how that is reported.', { annotations: { [SIMULATE]: 'image-pull' } }],
    ['Vigil Probes', 'Monitoring', 'Checks endpoints from inside the cluster.', { modes: ['SingleNamespace'] }],
  ],
  'Example Infrastructure': [
    ['Granary Storage', 'Storage', 'Block and file volumes from the disks of your nodes.', { modes: ['OwnNamespace'], capability: 'Full Lifecycle', annotations: { ...suggests('granary-system'), ...features('csi', 'disconnected') } }],
    ['Hoard Objects', 'Storage', 'S3-compatible buckets on request.', { channels: UPGRADES, capability: 'Seamless Upgrades' }],
    ['Hoard Objects Plus', 'Storage', 'A second provider of the Hoard API, so the two cannot watch the same namespace.', { apiOf: 'hoard-objects' }],
    ['Keepsake Backup', 'Storage', 'Scheduled backups and restores of namespaces and their volumes.', { kinds: ['Backup', 'Restore'], capability: 'Full Lifecycle' }],
    ['Lattice Mesh', 'Networking', 'Mutual TLS and traffic shifting between services.', { modes: ['AllNamespaces'], channels: UPGRADES, annotations: features('cni') }],
    ['Mooring Gateway', 'Networking', 'An ingress gateway with rate limits and canary routes.', { capability: 'Seamless Upgrades' }],
    ['Signpost DNS', 'Networking', 'Publishes DNS records for Services and routes.', { annotations: features('proxy-aware') }],
    ['Tide Autoscaler', 'Cloud Provider', 'Scales workloads to zero and back on events.', { capability: 'Auto Pilot' }],
  ],
  'Example Developer Tools': [
    ['Kiln Pipelines', 'Integration & Delivery', 'Builds and tests in pods, from a push to an image.', { kinds: ['Pipeline', 'PipelineRun'], channels: UPGRADES, capability: 'Seamless Upgrades', keywords: ['ci'] }],
    ['Mirror GitOps', 'Integration & Delivery', 'Keeps the cluster equal to a Git repository.', { modes: ['AllNamespaces'], capability: 'Deep Insights' }],
    ['Nook Workspaces', 'Developer Tools', 'Development environments in the browser.'],
    ['Pennant Flags', 'Developer Tools, Application Runtime', 'Feature flags with gradual rollouts.'],
    ['Quill Functions', 'Application Runtime', 'Runs functions on request and on a schedule.'],
    ['Augur Models', 'AI/Machine Learning', 'Serves models behind an autoscaled endpoint.', { keywords: ['inference'], capability: 'Full Lifecycle' }],
    ['Rookery Notebooks', 'AI/Machine Learning', 'Shared notebooks with GPU quotas.', { modes: ['OwnNamespace', 'SingleNamespace', 'MultiNamespace'] }],
  ],
};

export const DEMO_OPERATORS: Invention[] = Object.entries(BY_PROVIDER).flatMap(([provider, rows]) =>
  rows.map(([title, categories, blurb, extras]) => ({
    name: title.toLowerCase().replaceAll(' ', '-'),
    ...{ title, categories, blurb, provider },
    ...extras,
  })),
);
