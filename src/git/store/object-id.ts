import { createHash } from 'node:crypto';
import { perObject } from '../../base/memo.js';
import { type GitObject, headerOf } from './loose-format.js';

export const idOf = (object: GitObject): string =>
  createHash('sha1').update(headerOf(object)).update(object.content).digest('hex');

export const blobId = perObject((content: Buffer) => idOf({ type: 'blob', content }));
