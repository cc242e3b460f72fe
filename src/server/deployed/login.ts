import type { FastifyInstance, FastifyReply } from 'fastify';
import { ApiError, hasCode, ignoring, messageOf } from '../../kube/transport.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { textAt } from '../../text/json.ts';
import type { Caller, Identify } from '../access.ts';
import { AUTH_PATHS, SESSION_PATH, type Session } from '../protocol.ts';
import { expectSameOrigin } from '../sameOrigin.ts';
import type { CallerFor } from './apiServer.ts';
import { Oidc, type Attempt, type OidcSettings, type Tokens } from './oidc.ts';
import { SealedCookie } from './sealedCookie.ts';

export interface LoginSettings {
  sessionSecret: string;
  clusterName: string;
  oidc?: OidcSettings;
}

interface Login extends Tokens {
  user: string;
  endsAt: number;
}

const LOGIN_MS = 8 * 3_600_000;
const ATTEMPT_MS = 600_000;
// Pages ask for the session every 30 s, or every minute from a background tab.
const RENEW_BEFORE_MS = 150_000;

/** Logins of the team mode. All of a login is in its cookie, so replicas share nothing but the secret. */
export class Logins {
  private readonly settings: LoginSettings;
  private readonly callerFor: CallerFor;
  private readonly logins: SealedCookie<Login>;
  private readonly attempts: SealedCookie<Attempt & { then: string }>;
  private readonly oidc?: Oidc;

  constructor(settings: LoginSettings, callerFor: CallerFor) {
    this.settings = settings;
    this.callerFor = callerFor;
    this.logins = new SealedCookie('operator-hub', settings.sessionSecret, 'strict');
    // Lax, because it must come back with the issuer's redirect.
    this.attempts = new SealedCookie('operator-hub-attempt', settings.sessionSecret, 'lax');
    this.oidc = settings.oidc && new Oidc(settings.oidc);
  }

  readonly identify: Identify = async (request) => {
    const login = await this.logins.read(request);
    const expiresAt = login && Math.min(login.expiresAt ?? Infinity, login.endsAt);
    if (!expiresAt || expiresAt < Date.now()) throw new ApiError(401, 'You are not logged in.');
    return { ...this.callerFor(login.token), expiresAt };
  };

  readonly routes = (scope: FastifyInstance, _options: unknown, done: () => void): void => {
    scope.addHook('onRequest', (request, reply, next) => {
      expectSameOrigin(request.raw);
      void reply.header('cache-control', 'no-store');
      next();
    });
    scope.get(SESSION_PATH, async (request, reply): Promise<Session> => {
      const stored = await this.logins.read(request.raw);
      const login = stored && (await this.stillGood(stored, reply));
      const cluster = this.settings.clusterName;
      return login
        ? { cluster, user: login.user, namespace: homeOf(login.user) }
        : { cluster, login: { oidc: Boolean(this.oidc) } };
    });
    scope.post(AUTH_PATHS.token, async (request, reply) => {
      const token = (textAt(request.body, 'token') ?? '').trim().replace(/^Bearer\s+/i, '');
      await this.logIn({ token }, reply);
      return reply.code(204).send();
    });
    scope.post(AUTH_PATHS.logout, (_request, reply) => {
      this.logins.clear(reply);
      return reply.code(204).send();
    });
    if (this.oidc) this.oidcRoutes(scope, this.oidc);
    done();
  };

  private oidcRoutes(scope: FastifyInstance, oidc: Oidc): void {
    const failed = (error: unknown) => {
      const reason = textAt(error, 'error_description') ?? textAt(error, 'error') ?? messageOf(error);
      throw new ApiError(400, `The login through the issuer failed: ${reason}`);
    };
    scope.get(AUTH_PATHS.oidc, async (request, reply) => {
      const { url, attempt } = await oidc.begin().catch(failed);
      const asked = textAt(request.query, 'then') ?? '';
      const then = /^\/(?![/\\])[!-~]{0,1000}$/.test(asked) ? asked : '/';
      await this.attempts.write(reply, { ...attempt, then }, Date.now() + ATTEMPT_MS);
      return reply.redirect(url.href, 303);
    });
    scope.get(AUTH_PATHS.callback, async (request, reply) => {
      const attempt = await this.attempts.read(request.raw);
      if (!attempt)
        throw new ApiError(400, 'This login was not started here, or took too long; start again.');
      this.attempts.clear(reply);
      await this.logIn(await oidc.finish(request.url, attempt).catch(failed), reply);
      return reply.redirect(attempt.then, 303);
    });
  }

  private async logIn(tokens: Tokens, reply: FastifyReply): Promise<void> {
    const user = await whoIs(this.callerFor(tokens.token));
    if (!user) throw new ApiError(401, 'The cluster does not accept this token.');
    const endsAt = Date.now() + LOGIN_MS;
    await this.logins.write(reply, { ...tokens, user, endsAt }, endsAt);
  }

  /** Renews a token that is about to expire. Undefined once the cluster no longer accepts it. */
  private async stillGood(login: Login, reply: FastifyReply): Promise<Login | undefined> {
    const { refreshToken, expiresAt = Infinity } = login;
    const due = refreshToken && expiresAt - Date.now() < RENEW_BEFORE_MS;
    const renewed = due ? await this.oidc?.renew(refreshToken).catch(() => undefined) : undefined;
    const current = { ...login, ...renewed };
    if (renewed) await this.logins.write(reply, current, login.endsAt);
    // An API server that is down logs nobody out.
    const accepted = await whoIs(this.callerFor(current.token)).catch(() => true);
    return accepted && (current.expiresAt ?? Infinity) > Date.now() ? current : undefined;
  }
}

/** Undefined if the API server refuses the token. */
async function whoIs({ client }: Caller): Promise<string | undefined> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  try {
    const review = await client
      .json('/apis/authentication.k8s.io/v1/selfsubjectreviews', request)
      .catch(ignoring(404));
    // Before Kubernetes 1.28 a token can be checked, but not named.
    if (!review) await client.may({ verb: 'list', kind: Subscriptions });
    return textAt(review, 'status', 'userInfo', 'username') ?? 'token';
  } catch (error) {
    if (hasCode(error, 401)) return undefined;
    throw error;
  }
}

const homeOf = (user: string) => /^system:serviceaccount:([^:]+):/.exec(user)?.[1];
