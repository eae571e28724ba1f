import { VantError } from '../base/errors.js';
import { excerpt } from '../model/check/secrets.js';
import type { Scope } from '../model/document/file-names.js';
import { findPathLoosely, isItem, nameOf } from '../model/document/file-names.js';
import type { View } from './view.js';

type Listed = Pick<View, 'scope' | 'paths'>;

export const fileNamesIn = (views: readonly Listed[]): string[] => [
  ...new Set(views.flatMap(({ paths }) => paths.filter(isItem).map(nameOf))),
];

export function fileNotFound(file: string, views: readonly Listed[], scope?: Scope, hint?: string): VantError {
  // The spec's commands look into personal memory only when they are told to.
  if (!hint && views.some((view) => view.scope === 'personal' && findPathLoosely(view.paths, file, 'md'))) {
    return new VantError('FILE_NOT_FOUND', `this project's ${scope ?? 'own'} memory has no file ${excerpt(file)}`, {
      hint: "it is a personal file: give the entry's id, or add --personal",
    });
  }
  const names = fileNamesIn(views.filter((view) => view.scope === (scope ?? view.scope)));
  return new VantError('FILE_NOT_FOUND', `the ${scope ? `${scope} ` : ''}brain has no file ${excerpt(file)}`, {
    hint: hint ?? 'check the name, or begin the file with `vant learn`',
    details: names.length > 0 ? [`it has: ${excerpt(names.join(', '), 400)}`] : [],
  });
}
