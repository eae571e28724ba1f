import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { inspect, makeFolder, readIfThere, removeIfThere } from '../../../base/files.js';
import { withProgress } from '../../../base/progress.js';
import type { Context } from '../../../home/context.js';
import { installedModel, MODEL_FILE, modelFolder } from '../installed.js';
import { downloadFailed, getFromHub, type HubFile, type HubModel } from './hub.js';

/** Holds what has arrived so far, each file under its hash, until the model is installed. */
export const DOWNLOADS = 'downloads';

const PARTIAL_CONTENT = 206;

/** One file of a model, checked against its hash. Only what is not on this machine yet is asked for. */
export async function download(context: Context, model: HubModel, path: string): Promise<Buffer> {
  const { fs } = context;
  const file = model.files.get(path) as HubFile;
  const target = modelFolder(context, DOWNLOADS, file.hash);
  const verified = (at: string) => {
    const bytes = readIfThere(fs, at);
    return bytes && hasHash(bytes, file.hash) ? bytes : undefined;
  };
  const installed = installedModel(context);
  const name = path.endsWith('.onnx') ? MODEL_FILE : basename(path);
  const here = (installed && verified(modelFolder(context, installed.id, name))) || verified(target);
  if (here) return here;

  // The part from an earlier try may be what is wrong, so a second try begins at the start.
  const size = inspect(fs, target)?.size ?? 0;
  for (const from of size > 0 && size < file.size ? [size, 0] : [0]) {
    await receive(context, model, path, target, from);
    const bytes = verified(target);
    if (bytes) return bytes;
  }
  removeIfThere(fs, target);
  throw notAsListed(model, path);
}

async function receive(context: Context, model: HubModel, path: string, target: string, from: number): Promise<void> {
  const { fs, notify, progress } = context;
  const { size } = model.files.get(path) as HubFile;
  const address = `${model.name}/resolve/${model.revision}/${path}`;
  const range: Record<string, string> = from > 0 ? { Range: `bytes=${from}-` } : {};
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  if (size > 1e6) notify(`downloading ${path} of ${model.name} (${megabytes(size - from)} MB)`);

  await withProgress(path, progress, (report) =>
    getFromHub(context, model.name, address, range, (status) => {
      // A server may ignore the range, and send the whole file.
      let received = status === PARTIAL_CONTENT ? from : 0;
      makeFolder(fs, dirname(target));
      if (received === 0) fs.writeFileSync(target, '');
      return (chunk) => {
        received += chunk.length;
        if (received > size) throw notAsListed(model, path);
        fs.writeFileSync(target, chunk, { flag: 'a' });
        report(`${megabytes(received)} of ${megabytes(size)} MB`);
      };
    }),
  );
}

function hasHash(bytes: Buffer, hash: string): boolean {
  const hasher = hash.length === 40 ? createHash('sha1').update(`blob ${bytes.length}\0`) : createHash('sha256');
  return hasher.update(bytes).digest('hex') === hash;
}

const notAsListed = ({ name }: HubModel, path: string) =>
  downloadFailed(`what arrived as ${path} of ${name} does not match its hash, and was not installed`);
