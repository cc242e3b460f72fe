import { BlockList, isIP } from 'node:net';
import { domainToASCII } from 'node:url';

const LOOPBACK = ['127.0.0.0/8', '::1'];

/** The proxy that Go, and so kubectl, takes from the environment. Node's own rules for NO_PROXY differ. */
export function proxyFromEnvironment(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const url = new URL(server);
  const isSecure = url.protocol === 'https:';
  const setting = (name: string) => env[name] || env[name.toLowerCase()];
  const proxy = setting(isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = url.port || (isSecure ? '443' : '80');
  const exceptions = [...LOOPBACK, ...(setting('NO_PROXY')?.toLowerCase().split(',') ?? [])];
  if (!proxy || host === 'localhost' || exceptions.some((rule) => matches(rule.trim(), host, port)))
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function matches(rule: string, host: string, port: string): boolean {
  if (rule === '*') return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return isInSubnet(host, network, Number(bits));
  const [, name = rule, rulePort] = /^\[(.*)\]:(\d*)$/.exec(rule) ?? /^([^:]*):(\d*)$/.exec(rule) ?? [];
  if (!name || (rulePort && rulePort !== port)) return false;
  if (isIP(name)) return isInSubnet(host, name);
  // "example.com" is that name and its subdomains; ".example.com" and "*.example.com" are only the subdomains.
  const bare = name.replace(/^\*?\./, '');
  const domain = domainToASCII(bare);
  return domain !== '' && !isIP(host) && (host.endsWith(`.${domain}`) || (bare === name && host === domain));
}

function isInSubnet(host: string, network: string, bits?: number): boolean {
  const familyOf = (address: string) => (isIP(address) === 4 ? 'ipv4' : 'ipv6');
  const allBits = isIP(network) === 4 ? 32 : 128;
  if (!isIP(host) || !isIP(network) || (bits ?? 0) > allBits) return false;
  // BlockList would find every IPv4 address in ::/0.
  if (isIP(host) === 4 && isIP(network) === 6 && !network.startsWith('::ffff:')) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, bits ?? allBits, familyOf(network));
  return subnet.check(host, familyOf(host));
}
