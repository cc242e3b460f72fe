import * as openid from 'openid-client';
import { AUTH_PATHS } from '../protocol.ts';

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scopes: string;
  /** Where users reach this server. */
  url: URL;
}

/** What the browser holds between leaving for the issuer and coming back. */
export interface Attempt {
  verifier: string;
  state: string;
  nonce: string;
}

export interface Tokens {
  token: string;
  refreshToken?: string;
  expiresAt?: number;
}

/** The authorisation code flow with PKCE. Kubernetes takes the ID token as the user's bearer token. */
export class Oidc {
  private readonly settings: OidcSettings;
  private discovered?: Promise<openid.Configuration>;
  private readonly callback: URL;

  constructor(settings: OidcSettings) {
    this.settings = settings;
    this.callback = new URL(AUTH_PATHS.callback, settings.url);
  }

  async begin(): Promise<{ url: URL; attempt: Attempt }> {
    const attempt = {
      verifier: openid.randomPKCECodeVerifier(),
      state: openid.randomState(),
      nonce: openid.randomNonce(),
    };
    const url = openid.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: this.callback.href,
      scope: this.settings.scopes,
      code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
      state: attempt.state,
      nonce: attempt.nonce,
    });
    return { url, attempt };
  }

  async finish(requestUrl: string, { verifier, state, nonce }: Attempt): Promise<Tokens> {
    const url = new URL(new URL(requestUrl, this.callback).search, this.callback);
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    return tokensOf(await openid.authorizationCodeGrant(await this.configuration(), url, checks));
  }

  async renew(refreshToken: string): Promise<Tokens> {
    const tokens = tokensOf(await openid.refreshTokenGrant(await this.configuration(), refreshToken));
    return { ...tokens, refreshToken: tokens.refreshToken ?? refreshToken };
  }

  /** Asked for at the first login, so that an issuer that is down does not keep the server from starting. */
  private configuration(): Promise<openid.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const onLoopback = ['127.0.0.1', 'localhost'].includes(issuer.hostname);
    this.discovered ??= openid
      .discovery(
        issuer,
        clientId,
        undefined,
        clientSecret ? openid.ClientSecretBasic(clientSecret) : openid.None(),
        {
          // eslint-disable-next-line @typescript-eslint/no-deprecated -- marked only to stand out
          execute: onLoopback ? [openid.allowInsecureRequests] : [],
        },
      )
      .catch((error: unknown) => {
        this.discovered = undefined;
        throw error;
      });
    return this.discovered;
  }
}

function tokensOf(response: openid.TokenEndpointResponse & openid.TokenEndpointResponseHelpers): Tokens {
  const claims = response.claims();
  if (!response.id_token || !claims) throw new Error('The issuer sent no ID token.');
  return { token: response.id_token, refreshToken: response.refresh_token, expiresAt: claims.exp * 1000 };
}
