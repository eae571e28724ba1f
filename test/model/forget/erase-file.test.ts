import { expect, test } from 'vitest';
import { FileEraser } from '../../../src/model/forget/erase-file.js';
import { Eraser } from '../../../src/model/forget/eraser.js';

const erase = (target, path, bytes) =>
  new FileEraser(new Eraser([target], '0123456789ab')).erase(path, bytes, async () => undefined);

const NAME = { kind: 'text', text: 'Müller Corp' };

test.each([
  ['a byte-order mark and CRLF', 'utf8', '\ufeff- a Müller\r\n  Corp b\r\n', '\ufeff- a (forgotten) b\r\n'],
  ['Latin-1', 'latin1', '- café, MÜLLER Corp\n', '- café, (forgotten)\n'],
  ['UTF-16', 'utf16le', '\ufeff- Müller Corp\n', '\ufeff- (forgotten)\n'],
  ['an address', 'utf8', '- x.example/müller%20corp/1\n', '- x.example/(forgotten)/1\n'],
  ['two cells', 'utf8', '| Müller | Corp |\n', '| (forgotten) | (forgotten) |\n'],
  ['two items', 'utf8', '- a Müller\n- Corp b\n', '- a (forgotten)\n- (forgotten) b\n'],
  ['other words', 'utf8', '- Müller and Corp\n', '- Müller and Corp\n'],
])('a file with %s keeps all but the text', async (_, encoding, before, after) => {
  expect(await erase(NAME, 'notes.md', Buffer.from(before, encoding))).toEqual(Buffer.from(after, encoding));
});

const without = async (text, line) => String(await erase({ kind: 'text', text }, 'notes.md', Buffer.from(line)));

test.each([
  ['Meta', 'metadata, METADATA, gametag, Metaxas'],
  ['ticket 123', 'ticket 1234, ticket1234'],
  ['Git', 'GitHub, git2'],
  ['42', '4*2'],
  ['René Roe', 'Ren&ouml; Roe, René &#233; Roe'],
  ['Jose', 'Joséphine, Jose\u0301phine'],
  ['Jose', 'Jos\\u00fc, Jos%C3%BC'],
  ['мой', 'мои'],
])('%s does not go from other words: %s', async (text, line) => {
  expect(await without(text, line)).toBe(line);
});

test.each([
  ['Meta', "Meta's meta_key, MetaClient, useMeta, meta2027", "#'s #_key, #Client, use#, #2027"],
  ['Meta', 'a\\nMeta, a%20Meta, Meta社', 'a\\n#, a%20#, #社'],
  ['Maria', '**M**aria, Ma\u00adri\u200ba, M*ar*ia', '**#**#, #, #*#*#'],
  ['a'.repeat(31), `${'a'.repeat(30)}\u00ada`, '#'],
  ['Jane Roe', '[Jane](https://a.example "Chat") Roe, [Jane][1] Roe', '[#](https://a.example "Chat") #, [#][1] #'],
  ['Jane Roe', '[Jane](https://a.example/a_(b)) Roe, Jane[^1] Roe', '[#](https://a.example/a_(b)) #, #[^1] #'],
  ['Jane Roe', '<b>Jane</b>&nbsp;Roe, Jane <!-- x --> Roe', '<b>#</b>&nbsp;#, # <!-- x --> #'],
  ['Jane Roe', '[Jane](https://a.example)\nRoe, Ja&shy;ne Roe', '[#](https://a.example)\n#, #'],
  ["René O'Quill", 'Ren&eacute; O&#39;Quill, Ren&#233; O&rsquo;Quill', '#, #'],
  ['Green Energy Ltd', 'GreenEnergy Ltd, greenenergyltd.example', '#, #.example'],
  ['hunter2000', 'mysql -phunter2000', 'mysql -p#'],
  ['김철수', '김철수는', '#는'],
  ['José', 'Jose, JOSÉ, Jose\u0301, Jos\\u00e9, Jos%C3%A9', '#, #, #, #, #'],
  ['Jose', 'Jose, JOSÉ, Jose\u0301, Jos\\u00e9, Jose%CC%81', '#, #, #, #, #'],
  ['Łukasz Weiß', 'Lukasz Weiss, ŁUKASZ WEIẞ', '#, #'],
  ['Soren Nguyen Strasse', 'Søren Nguyễn Straße', '#'],
  ['Νίκος', 'ΝΙΚΟΣ', '#'],
  ['Zyxel Corp', '**Zyxel** Corp pays', '**#** # pays'],
  ['Zyxel Corp', 'Zyxel _Corp pays_', '# _# pays_'],
  ['Zyxel Corp', '**Zyxel** **Corp**, `Zyxel` `Corp`, zyxel_corp', '**#**, `#`, #'],
  ['Zyxel Corp', 'Zyxel [Corp](x.md), ~~ask Zyxel~~ Corp', '# [#](x.md), ~~ask #~~ #'],
  [
    'Zyxel Corp',
    '[Zyxel](https://x.example/1) Corp, <b>Zyxel</b> <i>Corp</i>',
    '[#](https://x.example/1) #, <b>#</b> <i>#</i>',
  ],
  ['ask Zyxel Corp now', 'ask **Zyxel** (Corp) now', '#'],
])('%s goes from %s', async (text, line, left) => {
  expect(await without(text, line)).toBe(left.replaceAll('#', '(forgotten)'));
});

test('an entry that has come to hold others leaves the marker, so that they keep their place', async () => {
  const file = Buffer.from('## Quokka\r\n\r\n- quokka\r\n- stays\r\n');
  expect(String(await erase({ kind: 'entry', text: 'Quokka' }, 'notes.md', file))).toBe(
    '## (forgotten)\r\n\r\n- stays\r\n',
  );
});
