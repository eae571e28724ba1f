import { request } from 'isomorphic-git/http/node';
import * as z from 'zod/mini';
import { messageOf, VantError } from '../../../base/errors.js';
import { agentFor, proxyFor } from '../../../base/proxy.js';
import { parseJson } from '../../../base/validate.js';
import { discard, MAX_REDIRECTS, mayGetToken, redirectOf } from '../../../git/remote/http-client.js';
import { assertNotCancelled, type Caller } from '../../../home/context.js';

export interface HubFile {
  size: number;
  /** The SHA-256 of its content. Of a small file, the hub gives git's id, which is a SHA-1. */
  hash: string;
}

/** One revision of a model on Hugging Face. */
export interface HubModel {
  name: string;
  revision: string;
  files: Map<string, HubFile>;
}

/** sentence-transformers/all-MiniLM-L6-v2, in ONNX format with 8-bit weights. docs/reference/search.md says why. */
// biome-ignore format: a row for each file
export const DEFAULT_MODEL: HubModel = {
  name: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  files: new Map([
    ['onnx/model_quantized.onnx', { size: 22_972_370, hash: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1' }],
    ['tokenizer.json', { size: 711_661, hash: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0' }],
    ['tokenizer_config.json', { size: 366, hash: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3' }],
  ]),
};

export const NAMES_OF_DEFAULT = ['', 'xenova/', 'sentence-transformers/'].map((owner) => `${owner}all-minilm-l6-v2`);

const SILENCE_MS = 60_000;

/** The newest revision of a model, with the hub's own hashes of its files. */
export async function lookUp(caller: Caller, name: string): Promise<HubModel> {
  const ask = async <T>(path: string, schema: z.ZodMiniType<T>) => {
    const chunks: Uint8Array[] = [];
    await getFromHub(caller, name, `api/models/${name}/${path}`, {}, () => (chunk) => chunks.push(chunk));
    const complaint = { code: 'DOWNLOAD_FAILED', subject: `the hub's answer about ${name}`, hint: 'check HF_ENDPOINT' };
    return parseJson(schema, Buffer.concat(chunks), complaint);
  };
  const hash = z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/));
  const { sha: revision } = await ask('revision/main', z.object({ sha: hash }));
  const file = z.object({ path: z.string(), size: z.int(), oid: hash, lfs: z.nullish(z.object({ oid: hash })) });
  const tree = await ask(`tree/${revision}?recursive=true`, z.array(file));
  const files = new Map(tree.map(({ path, size, oid, lfs }) => [path, { size, hash: lfs?.oid ?? oid }]));
  return { name, revision, files };
}

/** Once the hub has said yes, `begin` is given its status, and returns what is to take the answer piece by piece. */
export async function getFromHub(
  caller: Caller,
  name: string,
  path: string,
  headers: Record<string, string>,
  begin: (status: number) => (chunk: Uint8Array) => unknown,
): Promise<void> {
  const hub = (caller.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (!URL.canParse(hub)) throw downloadFailed(`HF_ENDPOINT is no address: ${hub}`);
  const proxy = proxyFor(hub, caller.env);
  const source = proxy ? `${hub} (through the proxy ${proxy.host})` : hub;
  const stop = new AbortController();
  const silence = setTimeout(() => stop.abort(new Error('it has sent nothing for a minute')), SILENCE_MS);
  const cancel = () => stop.abort();
  const failed = (error: Error): never => {
    assertNotCancelled(caller);
    throw downloadFailed(`${name} could not be had from ${source}: ${messageOf(stop.signal.reason ?? error)}`);
  };
  caller.signal?.addEventListener('abort', cancel);
  try {
    assertNotCancelled(caller);
    const { statusCode, body } = await get(caller, `${hub}/${path}`, headers, stop.signal).catch(failed);
    if ([401, 403, 404].includes(statusCode)) throw notFound(source, name, statusCode);
    if (statusCode >= 300 || !body) return failed(new Error(`it answers with status ${statusCode}`));
    const [take, chunks] = [begin(statusCode), body[Symbol.asyncIterator]()];
    for (;;) {
      const { done, value } = await chunks.next().catch(failed);
      if (done) return;
      silence.refresh();
      take(value);
    }
  } finally {
    clearTimeout(silence);
    caller.signal?.removeEventListener('abort', cancel);
    // An answer that is left unread would keep the process alive.
    cancel();
  }
}

/** Each address that the hub redirects to has its own proxy, and gets the token only if it is the hub's. */
async function get({ env }: Caller, first: string, given: Record<string, string>, signal: AbortSignal) {
  for (let url = first, redirects = 0; ; redirects++) {
    const token = mayGetToken(new URL(first), new URL(url)) && env.HF_TOKEN;
    // A range counts the bytes of the file as it is.
    const headers = {
      ...given,
      'Accept-Encoding': 'identity',
      'User-Agent': 'vant',
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    const fetchOptions = { followRedirects: false, signal };
    const response = await request({ url, headers, agent: agentFor(url, env, signal), fetchOptions });
    const location = redirectOf(response);
    if (!location || redirects === MAX_REDIRECTS) return response;
    await discard(response.body);
    url = new URL(location, url).href;
  }
}

export const downloadFailed = (message: string): VantError =>
  new VantError('DOWNLOAD_FAILED', message, {
    hint: 'run the command again, and it goes on where it stopped; behind a proxy, set HTTPS_PROXY; or set HF_ENDPOINT to a mirror, or give a folder with the files',
  });

const notFound = (hub: string, name: string, status: number) =>
  new VantError('MODEL_NOT_FOUND', `${hub} does not have ${name}, or does not let you have it (status ${status})`, {
    hint: 'check the name or the folder; a private or gated model needs HF_TOKEN',
  });
