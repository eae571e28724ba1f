import { HttpsProxyAgent } from 'https-proxy-agent';
import { VantError } from './errors.js';

type Env = Readonly<Record<string, string | undefined>>;

const THIS_MACHINE = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** The proxy that `HTTPS_PROXY` and `NO_PROXY` give for an HTTPS address. Any other address is reached directly. */
export function proxyFor(address: string, env: Env): URL | undefined {
  const variable = (name: string) => env[name] || env[name.toUpperCase()];
  const proxy = variable('https_proxy');
  const url = new URL(address);
  if (!proxy || url.protocol !== 'https:' || THIS_MACHINE.test(url.hostname)) return undefined;
  if ((variable('no_proxy') ?? '').split(/[\s,]+/).some((pattern) => covers(pattern, url))) return undefined;
  const whole = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole);
  // The value is not repeated, since it may hold a password.
  throw new VantError('INVALID_INPUT', 'HTTPS_PROXY is no http:// or https:// address', {
    hint: `set it to one such as http://proxy.example.com:8080, or add ${url.hostname} to NO_PROXY`,
  });
}

/** A pattern is `*`, or a host that stands for its subdomains too, with or without a port. */
function covers(pattern: string, { hostname, port }: URL): boolean {
  const domain = `.${pattern.toLowerCase().replace(/^\*?\./, '')}`;
  return pattern === '*' || [hostname, `${hostname}:${port || 443}`].some((host) => `.${host}`.endsWith(domain));
}

/** What carries a request through its proxy, if it has one. */
export function agentFor(address: string, env: Env, signal?: AbortSignal): HttpsProxyAgent<string> | undefined {
  const proxy = proxyFor(address, env);
  return proxy && new HttpsProxyAgent(proxy, { signal });
}
