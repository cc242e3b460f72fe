import { Deployments, headerOf } from '../src/kube/kinds.ts';
import { ignoring } from '../src/kube/transport.ts';
import { Subscriptions } from '../src/olm/kinds.ts';
import { configProblems } from '../src/olm/classic/subscriptionConfig.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { button, dialog, expect, test } from './support/test.ts';

test('Settings shows each error at its field, and saves once they are corrected', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'tuned');
  await page.goto(`/installed/${namespace}/tuned?tab=settings`);
  for (const name of ['variable', 'resource', 'node label', 'toleration'])
    await button(page, `Add a ${name}`).click();
  const field = (group, name) =>
    page.getByRole('group', { name: group }).getByRole('textbox', { name, exact: true });
  const mistakes = [
    ['Environment', 'Name', 'A=b', /cannot contain "="/, 'CA'],
    ['Resources', 'cpu or memory', 'Memory', /Enter cpu, memory/, 'memory'],
    ['Resources', 'Limit', '512MB', /such as 512Mi/, '512Mi'],
    ['Resources', 'Request', '1Gi', /above the limit of 512Mi/, '64Mi'],
    ['Node selector', 'Key', 'disk=ssd', /Enter a key/, ''],
    ['Tolerations', 'Equal or Exists', 'exists', /Enter Equal or Exists/, 'Exists'],
    ['Tolerations', 'Effect', 'NoShedule', /Enter NoSchedule/, 'NoSchedule'],
    ['Resources', 'cpu or memory', '', /Enter cpu, memory/, 'memory'],
  ];
  for (const [group, name, wrong, message, right] of mistakes) {
    await field(group, name).fill(wrong);
    await expect(field(group, name)).toHaveAccessibleDescription(message);
    await expect(button(page, 'Save')).toBeDisabled();
    if (wrong === '') await expectAccessibleEverywhere(page);
    await field(group, name).fill(right);
  }
  await field('Environment', 'Value').fill('one\ntwo\n');
  await button(page, 'Save').click();
  await button(dialog(page), 'Change').click();
  await expect
    .poll(async () => (await cluster.client.find(Subscriptions, 'tuned', namespace)).spec.config)
    .toEqual({
      env: [{ name: 'CA', value: 'one\ntwo\n' }],
      resources: { requests: { memory: '64Mi' }, limits: { memory: '512Mi' } },
      tolerations: [{ operator: 'Exists', effect: 'NoSchedule' }],
    });
});

const KEYS = [
  '',
  'a',
  'A_b.c',
  '-a',
  'a b',
  'a/b',
  'A/b',
  '/b',
  'a/',
  'a/b/c',
  'a..b/c',
  'é',
  'x'.repeat(63),
  'x'.repeat(64),
];
const RESOURCES = [
  'cpu',
  'CPU',
  'storage',
  'ephemeral-storage',
  'hugepages-2Mi',
  'hugepages-x',
  'a.io/gpu',
  'requests.a/b',
  'kubernetes.io/a',
];
const AMOUNTS = [
  '0',
  '1',
  '.5',
  '1.',
  '-1',
  '500m',
  '1e3',
  '1E',
  '1K',
  '1ki',
  '4Mi',
  '3Mi',
  '1MB',
  '1 Gi',
  '1,5',
];
const each = (names, others, make) => names.flatMap((name) => others.flatMap((other) => make(name, other)));

const CONFIGS = [
  ...[...KEYS, 'A=b', '1A', 'a\tb'].map((name) => ({ env: [{ name }] })),
  ...KEYS.flatMap((text) => [{ nodeSelector: { [text]: 'a' } }, { nodeSelector: { a: text } }]),
  ...each(RESOURCES, AMOUNTS, (name, amount) => ({
    resources: { limits: { memory: '1Gi', [name]: amount } },
  })),
  ...each(RESOURCES, [undefined, '2Mi', '4096Ki', '6Mi'], (name, limit) => ({
    resources: { requests: { [name]: '4Mi' }, limits: limit && { [name]: limit, memory: '1Gi' } },
  })),
  { resources: { limits: { 'hugepages-2Mi': '2Mi' } } },
  ...each(['', 'a', 'a b'], ['', 'Equal', 'Exists', 'In'], (key, operator) =>
    ['', 'b', 'b c'].map((value) => ({ tolerations: [{ key, operator, value }] })),
  ),
  ...each(
    ['', 'NoExecute', 'PreferNoSchedule', 'noschedule'],
    [undefined, 0],
    (effect, tolerationSeconds) => ({
      tolerations: [{ key: 'a', effect, tolerationSeconds }],
    }),
  ),
];

test('its rules agree with the API server', async ({ cluster }) => {
  const namespace = await cluster.namespace();
  const { gitVersion } = await cluster.client.json('/version');
  const labels = { app: 'probe' };
  for (const config of CONFIGS) {
    const { env, resources, ...placement } = config;
    const spec = { ...placement, containers: [{ name: 'probe', image: 'probe', env, resources }] };
    const deployment = {
      ...headerOf(Deployments, 'probe', namespace),
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    };
    const accepted = await cluster.client
      .create(Deployments, deployment, { dryRun: 'All' })
      .catch(ignoring(400, 422));
    expect
      .soft(configProblems(config, gitVersion).length === 0, JSON.stringify(config))
      .toBe(Boolean(accepted));
  }
});
