import MarkdownIt, { type Token } from 'markdown-it';
import { LIMITS, tooDeep, tooLong } from '../../base/limits.js';
import { once } from '../../base/memo.js';
import { withPlainOpenings } from './no-break-spaces.js';

export type { Token };

/** A list and its item are a level each. */
const DEEPEST = LIMITS.nesting * 2;

const parser = once(() => new MarkdownIt({ html: true, maxNesting: DEEPEST + 10 }));

/** What an entity of HTML stands for. One that is not known stays as it is. */
export const decodeEntity = (entity: string): string => parser().utils.unescapeAll(entity);

/** markdown-it's block tokens. Its inline rules, which cost the most, are never run. `offset` is the lines above `source`. */
export function tokensOf(source: string, path: string, offset: number): Token[] {
  const tokens: Token[] = [];
  // The parser has no hook for giving up, so the limits are checked as it adds each token to the list.
  const sink = {
    push(token: Token) {
      // markdown-it drops what lies deeper than its own limit without a word.
      if (token.level > DEEPEST + 3) {
        const line = offset + (tokens.findLast(({ map }) => map)?.map?.[0] ?? 0) + 1;
        throw tooDeep(path, line);
      }
      if (tokens.length >= LIMITS.markdownTokens) {
        throw tooLong(path, `${LIMITS.markdownTokens} markdown blocks`, 'split it into smaller files');
      }
      return Array.prototype.push.call(tokens, token);
    },
  };
  parser().block.parse(withPlainOpenings(source), parser(), {}, Object.assign(tokens, sink));
  return tokens;
}
