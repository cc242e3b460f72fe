import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { object } from '../../tests/support/fixtures.ts';
import { hasShared, sharedPath } from '../../tests/support/shared.ts';
import { watchedCluster } from '../../tests/support/watchedCluster.ts';
import { KubeClient } from '../kube/client.ts';
import { ConfigMaps, Events } from '../kube/kinds.ts';
import { ApiError } from '../kube/transport.ts';
import { examineCluster, examineFile } from '../observer/examine.ts';
import { takeSnapshot } from '../observer/takeSnapshot.ts';
import { packageOfCsv, PROPERTIES } from '../olm/classic/csv.ts';
import { Csvs } from '../olm/kinds.ts';
import { maxOpenShiftVersion } from '../olm/openshift/compatibility.ts';
import { ClusterCatalogs, ClusterExtensions } from '../olm/v1/types.ts';
import { newestTime } from './objects.ts';
import { contentsOf, savedCluster } from './read.ts';
import { Redactor } from './redact.ts';
import { scrub } from './scrub.ts';

const secrets = fc.stringMatching(/^[a-z]{5}\d[a-z]{6}$/);

const CREDENTIALS = [
  'Get "https://user:§@example.com/v2/": EOF',
  'git clone https://§@example.com/a.git',
  'postgres://admin:p@ss/§#@db:5432/app',
  'dial admin:§@tcp(db:3306)/app',
  'GET https://example.com/blob?X-Amz-Signature=§&sig=§: 403',
  'POST https://hooks.slack.com/services/T0/B0/§',
  'Authorization: Bearer §',
  'map[Authorization:[Basic §]]',
  'host=db password=§ sslmode=off',
  "DB_PASS='two words §'",
  'AWS_SECRET_ACCESS_KEY=§',
  'bad flag --client-secret §',
  'password: §',
  'wrong password "§"',
  'token: §',
  '{"apiKey":"§","auth": "§"}',
  '{\\"token\\":\\"§\\"}',
  '{"name":"DSN","value":"§"}',
  'v1.EnvVar{Name:"DSN", Value:"§"}',
  '-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----',
  'eyJhbGciOi.eyJ§.§',
  'ghp_§ sha256~§',
  'refused Qm7Zx9§Lk2Pw4Rt8Yb',
];
const spelt = (forms, secret) => forms.join(' ; ').replaceAll('§', secret);

test.for(CREDENTIALS)('%s is scrubbed', async (form) => {
  await fc.assert(
    fc.property(
      secrets,
      fc.string(),
      (secret, before) => !scrub(`${before} ${spelt([form], secret)}`).includes(secret),
    ),
  );
});

test.for([
  'secret "pull-secret" not found',
  'Basic Resource a.v1.0.0-a-operator-7Kq2ZrT0bWx4Ln8VcY1mHd5GsP9fJe3UaN6oRi is missing',
  'secrets "api-token": access denied',
  'User "system:serviceaccount:external-secret:token" cannot list resource "secrets"',
  'failed to fetch anonymous token: unexpected status: 401 Unauthorized',
  `Back-off pulling image "docker://quay.io:443/a/b:v1@sha256:${'ab12'.repeat(16)}"`,
  'Post "https://hook.ns.svc:443/validate?timeout=10s": service "hook" not found',
  'no matches for kind "EC2NodeClassV1Beta1Configuration" in version "a.io/v1"',
  'constraints not satisfiable: @existing/ns//a.v1.0.0 and demo/olm/stable/a.v1.1.0 provide A (a.io/v1)',
])('%s is left as it is', (text) => expect(scrub(text)).toBe(text));

test("a bundle's properties keep what OLM reads, with 4.20 unquoted, and nothing else", () => {
  const list = `[{"type":"olm.package","value":{"packageName":"a"}},{"type":"mine","value":"hunter2"},{"type":"olm.maxOpenShiftVersion","value":4.20}]`;
  for (const annotations of [{ 'olm.properties': list }, { [PROPERTIES]: `{"properties":${list}}` }]) {
    const csv = object(Csvs, 'ns', 'a.v1', { metadata: { annotations }, spec: {} });
    const kept = new Redactor([csv], []).object(csv);
    expect([maxOpenShiftVersion(kept.metadata), packageOfCsv(kept)]).toEqual(['4.20', packageOfCsv(csv)]);
    expect(JSON.stringify(kept)).not.toContain('hunter2');
  }
});

test("a review's concerns are scrubbed too", () => {
  const concern = { code: 'a', level: 'note', message: 'at https://a:hunter2@b/', forGit: 'hunter2' };
  expect(new Redactor([], []).answer({ concerns: [concern] }).concerns).toEqual([
    { code: 'a', level: 'note', message: 'at https://[redacted]@b/' },
  ]);
});

const STATES = (hasShared ? ['states', 'faults/doctor', 'faults/openshift'] : []).flatMap((folder) =>
  readdirSync(sharedPath(folder))
    .filter((name) => name.endsWith('.json') && name !== 'expected.json')
    .map((name) => `${folder}/${name}`),
);

function load(state) {
  const { items } = JSON.parse(readFileSync(sharedPath(state), 'utf8'));
  vi.setSystemTime(newestTime(items));
  return items;
}

afterEach(() => void vi.useRealTimers());

/** Each thing that a user, a program or a later release could put a secret in gets one. */
function planted(objects, secret) {
  // In capitals it differs from the configured value, which is taken out of messages whatever its form.
  const text = spelt(CREDENTIALS, secret.toUpperCase());
  const plant = (value, key = '') => {
    if (Array.isArray(value)) return value.map((item) => plant(item, key));
    if (typeof value === 'string' && /^(message|displayName|publisher)$/.test(key)) return `${value} ${text}`;
    if (typeof value === 'string' && /^(image|address|ref)$/.test(key)) return `user:${secret}@${value}`;
    if (typeof value !== 'object' || !value || /^(binaryData|matchLabels)$/.test(key)) return value;
    const fields = Object.entries(value).map(([name, child]) => [name, plant(child, name)]);
    return { ...Object.fromEntries(fields), planted: secret };
  };
  const map = { note: secret, 'olm.note': secret, 'operator-hub/holder': secret };
  const config = {
    env: [{ name: 'DSN', value: secret }],
    annotations: map,
    nodeSelector: { pool: secret },
    tolerations: [{ key: 'pool', value: secret }],
    volumes: [{ name: 'a', flexVolume: { options: map }, csi: { volumeAttributes: map } }],
    volumeMounts: [{ name: 'a', mountPath: '/a', subPath: secret }],
    inline: { dsn: secret, pins: [secret] },
  };
  const event = ({ kind, metadata: { name, namespace } }, reason, message) =>
    object(Events, namespace, `${name}.${reason}`, {
      type: 'Warning',
      reason,
      message,
      involvedObject: { kind, name, namespace },
    });
  const intent = JSON.stringify({ format: 1, packageName: 'a', subscription: 'a', extras: { cloud: map } });
  const more = [
    object(ConfigMaps, 'olm', 'operator-hub-action-a', {
      metadata: { labels: { 'operator-hub/intent': 'install' } },
      data: { intent },
    }),
    object(ClusterCatalogs, undefined, 'a', {
      spec: { source: { type: 'Image', image: { ref: 'a.io/b' } } },
    }),
    object(ClusterExtensions, undefined, 'a', {
      spec: { namespace: 'olm', source: { catalog: { packageName: 'a' } } },
    }),
    ...objects
      .filter(({ kind }) => kind === 'Pod')
      .flatMap((pod) => [
        event(pod, 'Failed', `cannot parse ${secret}`),
        event(pod, 'Unhealthy', `probe printed x${secret.toUpperCase()}`),
        event({ ...pod, kind: 'Unrelated' }, 'Other', `x${secret.toUpperCase()}`),
      ]),
  ];
  return [...objects, ...more].map((each) => {
    const copy = plant(each);
    copy.metadata.annotations = { ...copy.metadata.annotations, ...map };
    copy.metadata.labels = { ...copy.metadata.labels, note: secret };
    if (/^(Subscription|ClusterExtension)$/.test(copy.kind)) copy.spec.config = config;
    copy.subjects?.push({ kind: 'User', name: secret });
    return copy;
  });
}

describe.skipIf(!hasShared).each(STATES)('the snapshot of %s', (state) => {
  test('gives the findings of its cluster', async () => {
    const { client } = watchedCluster(load(state));
    const { findings } = await examineCluster(client);
    const fromSnapshot = async (include) => {
      const file = JSON.stringify(await takeSnapshot(client, undefined, include));
      return (await examineFile(savedCluster('f', contentsOf('f', file)))).findings;
    };
    const verdicts = (all) =>
      all.map(({ code, severity, subject, affects, repairs }) => [
        code,
        severity,
        subject,
        affects,
        repairs?.map(({ title }) => title),
      ]);
    expect(verdicts(await fromSnapshot([]))).toEqual(verdicts(findings));
    // The words can quote a log or a refused value.
    const words = (all) => all.map(({ message, remedy, evidence }) => ({ message, remedy, evidence }));
    expect(words(await fromSnapshot(['logs', 'instances']))).toEqual(words(findings));
  });

  test('holds no secret, wherever one is planted', async () => {
    const [secret] = await fc.sample(secrets, { numRuns: 1, seed: STATES.indexOf(state) });
    const { transport } = watchedCluster(planted(load(state), secret)).client;
    const client = new KubeClient(async (path, request) => {
      if (path.includes('/log?')) return new Response(`fatal: x${secret.toUpperCase()}`);
      if (path.includes('webhookconfigurations') && state.startsWith('states'))
        throw new ApiError(502, spelt(CREDENTIALS, secret.toUpperCase()));
      return transport(path, request);
    });
    const taken = async (include) => JSON.stringify(await takeSnapshot(client, undefined, include), null, 1);
    const leaks = (await taken([])).split('\n').filter((line) => line.toLowerCase().includes(secret));
    expect([...new Set(leaks)].slice(0, 10)).toEqual([]);
    expect(await taken(['env'])).toContain(secret);
  });
});
