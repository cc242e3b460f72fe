import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect as connectTcp, createServer } from 'node:net';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { connect } from '../src/kubeconfig/connect.ts';
import { findBinaries } from '../src/sandbox/controlPlane/binaries.ts';
import { startHub, startServer } from '../tests/support/hub.ts';
import { CATALOG_FOLDER } from './support/catalog.ts';
import { Cluster } from './support/cluster.ts';
import { CLIENT_ID, CLIENT_SECRET, startIssuer } from './support/issuer.ts';
import { expect, fillInstallForm, installButton, rows, status, test } from './support/test.ts';

// Two replicas behind one address, on a sandbox of their own whose API server trusts the issuer.

test.describe.configure({ mode: 'serial' });
test.use({ ignoreHTTPSErrors: true });

let balancer, origin, issuer, sandbox, cluster, replicas;

test.beforeAll(async () => {
  let turn = 0;
  balancer = createServer((client) => {
    const replica = connectTcp(new URL(replicas[turn++ % replicas.length].web).port, '127.0.0.1');
    for (const end of [client, replica])
      end.on('error', () => [client, replica].forEach((socket) => socket.destroy()));
    client.pipe(replica).pipe(client);
  });
  await once(balancer.listen(0, '127.0.0.1'), 'listening');
  origin = `http://localhost:${balancer.address().port}`;
  issuer = await startIssuer(`${origin}/auth/callback`);

  const folder = test.info().outputPath();
  mkdirSync(folder, { recursive: true });
  const ca = join(folder, 'issuer.crt');
  writeFileSync(ca, issuer.ca);
  const real = (await findBinaries({ report() {}, signal: new AbortController().signal }))['kube-apiserver'];
  const flags = `--oidc-issuer-url=${issuer.url} --oidc-client-id=${CLIENT_ID} --oidc-ca-file='${ca}' --oidc-username-prefix=oidc:`;
  writeFileSync(join(folder, 'kube-apiserver'), `#!/bin/sh\nexec '${real}' "$@" ${flags}\n`, { mode: 0o755 });
  sandbox = await startHub(['sandbox', '--catalog', CATALOG_FOLDER], { env: { KUBEBUILDER_ASSETS: folder } });
  cluster = new Cluster((await connect(sandbox)).client);

  const args = [
    '--mode',
    'team',
    '--url',
    origin,
    '--oidc-issuer',
    issuer.url,
    '--oidc-client-id',
    CLIENT_ID,
  ];
  const env = {
    OPERATOR_HUB_SESSION_SECRET: 's'.repeat(32),
    OPERATOR_HUB_OIDC_CLIENT_SECRET: CLIENT_SECRET,
    NODE_EXTRA_CA_CERTS: ca,
  };
  replicas = await Promise.all([1, 2].map(() => startServer(sandbox.kubeconfig, args, env)));
});

test.afterAll(async () => {
  await Promise.all([sandbox?.stop(), ...(replicas ?? []).map((replica) => replica.stop('SIGKILL'))]);
  issuer?.close();
  balancer?.close();
});

async function logIn(browser, user, path = '/installed') {
  const page = await (await browser.newContext()).newPage();
  // The provider's own pages ask for a web font.
  await page.route(/fonts\./, (route) => route.abort());
  await page.goto(origin + path);
  await page.getByRole('link', { name: 'Log in with single sign-on' }).click();
  await page.getByPlaceholder('Enter any login').fill(user);
  await page.getByPlaceholder('and password').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByText(`oidc:${user}`, { exact: true })).toBeVisible();
  await expect(page).toHaveURL(origin + path);
  return page;
}

async function narrowTo(page, namespace) {
  await page.getByRole('combobox', { name: 'Scope' }).fill(namespace);
  await page.keyboard.press('Enter');
}

test('two users log in through OIDC and see only their own, on either replica', async ({ browser }) => {
  const [first, second] = [await cluster.namespaceWithGroup(), await cluster.namespaceWithGroup()];
  await cluster.grant('admin', first, { kind: 'User', name: 'oidc:installer' });
  await cluster.grant('view', second, { kind: 'User', name: 'oidc:viewer' });
  await cluster.install(second, 'second');
  const [installer, viewer] = [await logIn(browser, 'installer'), await logIn(browser, 'viewer')];

  await narrowTo(installer, first);
  await fillInstallForm(installer, 'first', { mode: 'Own namespace', namespace: first, origin });
  // A namespace's admin may not approve plans, so this install is not gated.
  await installer.getByLabel('I understand').check();
  await installButton(installer).click();
  await expect(status(installer)).toHaveText('Ready');
  await installer.getByRole('link', { name: 'Installed' }).first().click();
  await expect(rows(installer)).toHaveText([/First/]);
  await narrowTo(viewer, second);
  await expect(rows(viewer)).toHaveText([/Second/]);
  await narrowTo(viewer, first);
  await expect(viewer.getByText('You may not see this')).toBeVisible();

  for (const [page, own, other] of [
    [installer, first, second],
    [viewer, second, first],
  ]) {
    const cookies = await page.context().cookies(origin);
    expect(cookies).toMatchObject([{ httpOnly: true, secure: true, sameSite: 'Strict' }]);
    const headers = { cookie: `${cookies[0].name}=${cookies[0].value}` };
    for (const { web } of replicas) {
      const paths = (namespace) => [
        `/api/catalog?namespace=${namespace}`,
        `/api/kubernetes/api/v1/namespaces/${namespace}/pods`,
      ];
      const statuses = (namespace) =>
        Promise.all(paths(namespace).map(async (path) => (await fetch(web + path, { headers })).status));
      expect([await statuses(own), await statuses(other)]).toEqual([
        [200, 200],
        [403, 403],
      ]);
      expect(
        (await fetch(`${web}/api/catalog`, { headers: { cookie: `${headers.cookie.slice(0, -4)}AAAA` } }))
          .status,
      ).toBe(401);
    }
  }
  expect(issuer.grants).toContain('refresh_token');
});

test('a pasted token logs in, survives the loss of a replica, and logs out', async ({ page }) => {
  const namespace = await cluster.namespaceWithGroup();
  const token = await cluster.userToken('view', namespace);
  await page.goto(`${origin}/installed`);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('The cluster does not accept this token');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByLabel('Token').fill(` Bearer ${token} `);
  await page.keyboard.press('Enter');
  await expect(page.getByText('No operator runs here')).toBeVisible();
  expect(JSON.stringify(await page.context().cookies(origin))).not.toContain(token.split('.')[1]);

  const leaving = replicas.shift();
  const { code, stdout } = await leaving.stop();
  await cluster.subscribe(namespace, 'own');
  await expect(rows(page)).toHaveText([/Own.*Ready/]);
  await page.getByRole('button', { name: 'Log out' }).click();
  await expect(page.getByRole('heading', { name: 'Log in' })).toBeVisible();

  expect(code).toBe(0);
  const logs = stdout + replicas[0].output.stdout;
  expect(
    logs
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).path),
  ).toContain('/auth/callback');
  expect(logs).not.toMatch(/eyJ|code=|a-client-secret/);
});

test('refuses a login that it did not start, or that another site sends', async () => {
  const { web } = replicas[0];
  expect((await fetch(`${web}/auth/callback?code=a&state=b`)).status).toBe(400);
  const headers = { origin: 'https://evil.example', 'content-type': 'application/json' };
  expect((await fetch(`${web}/auth/token`, { method: 'POST', headers, body: '{"token":"t"}' })).status).toBe(
    403,
  );
});
