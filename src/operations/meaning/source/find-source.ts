import { join, resolve } from 'node:path';
import { tolerate, VantError } from '../../../base/errors.js';
import { ABSENT, type Fs } from '../../../base/files.js';
import type { Context } from '../../../home/context.js';
import { excerpt } from '../../../model/check/secrets.js';
import { download } from './download.js';
import { DEFAULT_MODEL, type HubModel, lookUp, NAMES_OF_DEFAULT } from './hub.js';
import type { Source } from './model-files.js';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** A folder that exists wins over a name on the hub. */
export async function findSource(context: Context, given: string | undefined): Promise<Source> {
  if (given === undefined) return fromHub(context, DEFAULT_MODEL);
  const folder = resolve(context.cwd, given);
  if (given !== '' && statOf(context.fs, folder)?.isDirectory()) return fromFolder(context.fs, folder);
  if (NAMES_OF_DEFAULT.includes(given.toLowerCase())) return fromHub(context, DEFAULT_MODEL);
  if (HUB_NAME.test(given)) return fromHub(context, await lookUp(context, given));
  throw new VantError('MODEL_NOT_FOUND', `"${excerpt(given)}" is neither a folder nor the name of a model`, {
    hint: `give a name on Hugging Face, such as ${DEFAULT_MODEL.name}, or a folder with a model's files, or nothing`,
  });
}

function fromHub(context: Context, model: HubModel): Source {
  const { name, files } = model;
  return { name, sizeOf: (path) => files.get(path)?.size, read: (path) => download(context, model, path) };
}

const fromFolder = (fs: Fs, folder: string): Source => ({
  name: folder,
  sizeOf(path) {
    const stat = statOf(fs, join(folder, path));
    return stat?.isFile() ? stat.size : undefined;
  },
  read: async (path) => fs.readFileSync(join(folder, path)),
});

/** Links are followed, since the hub's own client keeps a model as a folder of links. */
const statOf = (fs: Fs, path: string) => tolerate([...ABSENT, 'ENAMETOOLONG'], () => fs.statSync(path));
