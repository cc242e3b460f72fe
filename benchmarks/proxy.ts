import { Agent } from 'node:http';
import { text } from 'node:stream/consumers';
import { connect } from '../src/kubeconfig/connect.ts';
import { send } from '../src/kubeconfig/upstream.ts';
import { cookieOf } from '../tests/support/hub.ts';
import { median, repeat, timed } from './figures.ts';

const PATH = '/api/v1/namespaces/default';

/** What the proxy adds to the median of small reads, each made directly and through it in turn. */
export async function measureProxy(
  hub: { url: string; origin: string },
  kubeconfig: string,
): Promise<number> {
  const { upstream } = await connect({ kubeconfig });
  const browser = { agent: new Agent({ keepAlive: true }), headers: { cookie: await cookieOf(hub) } };
  const pairs = await repeat(500, async () => ({
    direct: await timed(async () => text(await upstream(PATH))),
    proxied: await timed(async () => text(await send(`${hub.origin}/api/kubernetes`, browser, PATH))),
  }));
  return median(pairs.map(({ proxied }) => proxied)) - median(pairs.map(({ direct }) => direct));
}
