import { once } from 'node:events';
import { createServer } from 'node:https';
import Provider from 'oidc-provider';
import { selfSigned } from '../../src/sandbox/controlPlane/credentials.ts';

export const CLIENT_ID = 'operator-hub';
export const CLIENT_SECRET = 'a-client-secret';

/** A real OIDC provider that insists on PKCE. Any name logs in, and ID tokens are due for renewal at once. */
export async function startIssuer(redirectUri) {
  const keys = await selfSigned('issuer');
  const server = createServer(keys);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${server.address().port}`;
  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT_ID,
        client_secret: CLIENT_SECRET,
        redirect_uris: [redirectUri],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    ttl: { IdToken: 120, AccessToken: 120, RefreshToken: 600, Grant: 600, Session: 600, Interaction: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
  });
  const grants = [];
  provider.on('grant.success', ({ oidc }) => grants.push(oidc.params.grant_type));
  server.on('request', provider.callback());
  return { url, ca: keys.cert, grants, close: () => (server.closeAllConnections(), server.close()) };
}
