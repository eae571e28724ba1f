// Text that is pasted from a web page, or typed on a Mac, often has a no-break space after a bullet or a heading's hashes.
// It looks like a plain space, and is read as one.

const NO_BREAK = '\u00a0\u2007\u202f';
const ANY = new RegExp(`[${NO_BREAK}]`, 'g');
const OPENING = new RegExp(`^[ \\t>${NO_BREAK}]*(?:(?:[-*+]|\\d{1,9}[.)]|#{1,6})[ \\t${NO_BREAK}]+)+`, 'gm');

/** The markdown with plain spaces before and after each bullet, number and run of hashes that opens a line. */
export const withPlainOpenings = (markdown: string): string =>
  markdown.search(ANY) < 0 ? markdown : markdown.replace(OPENING, (opening) => opening.replace(ANY, ' '));
