// Where a text may be cut out without taking a part of another word.

/** Latin, Greek and Cyrillic. In other scripts a name may have no space, or a particle, right beside it. */
const isWordChar = (char: string) =>
  char < '\u0530' || /[\u1e00-\u1fff]/.test(char) ? /[\p{L}\p{N}\p{M}]/u.test(char) : false;
const isDigit = (char: string) => /\d/.test(char);
const isUpper = (char: string) => char !== char.toLowerCase();
const isLower = (char: string) => char !== char.toUpperCase();
const ENDS_IN_ESCAPE = /(?:\\[nrt]|\\u[\da-f]{4}|%[\da-f]{2})$/i;

/** With fewer letters, a text is a part of many other names, as `Git` is of `GitHub`. */
const NAME_PART_FROM = 4;
/** A word of letters and digits that is this long is a password or a key, and is in no other word by chance. */
const LIKE_A_KEY = /^(?=.*\d)(?=.*[a-z])\S{8,}$/;

/** Whether a match of the phrase with this key is words of its own, or a part of a name such as `AcmeClient`. */
export function standsApart(key: string, text: string, start: number, end: number): boolean {
  const isEdge = (at: number, inner: string) => {
    const [left = '', right = '', next = ''] = [text[at - 1], text[at], text[at + 1]];
    if (!isWordChar(left) || !isWordChar(right)) return true;
    if (isDigit(left) && isDigit(right)) return false;
    if (LIKE_A_KEY.test(key)) return true;
    if (key.length < NAME_PART_FROM) return false;
    const isNumbered = !isDigit(inner) && (isDigit(left) || isDigit(right));
    return isNumbered || (isUpper(right) && (!isUpper(left) || isLower(next)));
  };
  const followsEscape = ENDS_IN_ESCAPE.test(text.slice(Math.max(0, start - 6), start));
  return (followsEscape || isEdge(start, text.charAt(start))) && isEdge(end, text.charAt(end - 1));
}

const LONGEST_REST = 40;

/** Where the words that a match lies in begin and end. */
export function wordAround(text: string, start: number, end: number): [start: number, end: number] {
  let [from, to] = [start, end];
  const isRest = (at: number) =>
    isWordChar(text.charAt(at)) && !ENDS_IN_ESCAPE.test(text.slice(Math.max(0, at - 5), at + 1));
  while (start - from < LONGEST_REST && isRest(from - 1)) from--;
  while (to - end < LONGEST_REST && isRest(to)) to++;
  return [from, to];
}
