import * as z from 'zod/mini';
import { parseDuration, UNITS } from '../base/duration.js';
import { VantError } from '../base/errors.js';
import { LIMITS, tooLong } from '../base/limits.js';
import { once, perObject, remember } from '../base/memo.js';
import { validate } from '../base/validate.js';
import { excerpt } from '../model/check/secrets.js';
import { cleanName, SCOPES, type Scope } from '../model/document/file-names.js';
import { cleanId, isEntryId } from '../model/match/id-spelling.js';
import { nearestName } from '../model/match/typos.js';

/** What a door needs to know to offer a field. */
export interface FieldInfo {
  /** `scope` is text too, but the CLI offers it as a flag for each choice, such as `--public`. */
  type: 'string' | 'boolean' | 'integer' | 'list' | 'scope';
  help: string;
  /** What the CLI's help calls the value. */
  value?: string;
  choices?: readonly string[];
  optional?: boolean;
}

/** A schema is slow to build, so it is built only when a call gives the field. */
export interface Field<Schema extends z.ZodMiniType = z.ZodMiniType> extends FieldInfo {
  schema(): Schema;
}

export type Fields = Record<string, Field>;

type SchemaOf<One extends Field> = One extends { optional: true }
  ? z.ZodMiniOptional<ReturnType<One['schema']>>
  : ReturnType<One['schema']>;
type ObjectOf<Shape extends Fields> = z.ZodMiniObject<{ [Key in keyof Shape]: SchemaOf<Shape[Key]> }>;

/** What a caller may give for these fields, and what that is once it has been checked. */
export type Unchecked<Shape extends Fields> = z.input<ObjectOf<Shape>>;
export type Checked<Shape extends Fields> = z.output<ObjectOf<Shape>>;

const described = <Schema extends z.ZodMiniType>(schema: () => Schema, info: FieldInfo): Field<Schema> => ({
  ...info,
  schema,
});

export const optional = <One extends Field>(one: One) => ({ ...one, optional: true as const });

const anyString = once(() => z.string());

const atMost = (what: string, most: number) =>
  z.string().check((payload) => {
    if (payload.value.length > most) throw tooLong(what, `${most} characters`, 'shorten it, or split it up');
  });

const text = once(() => atMost('the text', LIMITS.entryChars).check(z.regex(/\S/, 'must not be empty')));
const reason = once(() => atMost('the reason', LIMITS.reasonChars));
const file = once(() => z.pipe(anyString(), z.transform(cleanName)));
const list = once(() => z.array(anyString()).check(z.minLength(1)));
const ids = once(() =>
  z.pipe(z.union([anyString(), z.array(anyString())]), z.transform(splitIds)).check(z.minLength(1)),
);
const flag = once(() => z.boolean());
const span = once(() => z.pipe(z.union([z.number(), anyString()]), z.transform(parseSpan)));

const string = (value: string, help: string): FieldInfo => ({ type: 'string', value, help });

/** The kinds of field that an operation's input is made of. Each takes the help that the doors show for it. */
export const field = {
  string: (value: string, help: string) => described(anyString, string(value, help)),
  text: (help: string, value = 'text') => described(text, string(value, help)),
  file: (help: string) => described(file, string('file', help)),
  choice: <const Choices extends readonly [string, ...string[]]>(choices: Choices, value: string, help: string) =>
    described(() => z.enum(choices), { ...string(value, help), choices }),
  list: (help: string) => described(list, { type: 'list', help }),
  /** One id or several, as a list or parted by commas. */
  ids: (help: string) => described(ids, string('id', help)),

  // The rest may always be left out.
  flag: (help: string) => optional(described(flag, { type: 'boolean', help })),
  count: (help: string, least = 1) =>
    optional(described(() => z.int().check(z.minimum(least)), { type: 'integer', value: 'n', help })),
  reason: (help: string) => optional(described(reason, string('text', help))),
  span: (help: string) => optional(described(span, string('span', help))),
  date: (help: string) => optional(described(anyString, string('date', help))),
  dryRun: () => field.flag('show what would happen, and change nothing'),

  // The runner acts on these three, which must go by these names.
  type: (choices: readonly Scope[] = SCOPES) =>
    optional(described(() => z.enum(choices), { type: 'scope', choices, help: 'this scope alone' })),
  at: () => optional(described(anyString, string('commit|date', 'the brain as it was then'))),
  brain: () => optional(described(anyString, string('name', 'this brain, and not the one in force'))),
};

/** A text that is no list of ids stays whole, so that the refusal can look for entries like it. */
function splitIds(given: string | string[]): string[] {
  const parts = [given].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean));
  return parts.some(isEntryId) ? [...new Set(parts.map(cleanId))] : [given].flat().filter(Boolean);
}

function parseSpan(given: string | number): number {
  const span = parseDuration(given);
  if (span && span <= 1000 * UNITS.y) return span;
  throw new VantError('INVALID_INPUT', `"${excerpt(String(given))}" is not a time to live`, {
    hint: 'give milliseconds above 0, such as 86400000, or a span such as 90m, 24h or 7d',
  });
}

const schemas = perObject((_: Fields) => new Map<string, z.ZodMiniType>());

/** The schema of the fields that were given, and of those that must be. */
function schemaFor(fields: Fields, given: string[]): z.ZodMiniType {
  const wanted = Object.entries(fields).filter(([key, one]) => !one.optional || given.includes(key));
  const make = () => z.object(Object.fromEntries(wanted.map(([key, one]) => [key, one.schema()])));
  return remember(schemas(fields), wanted.map(([key]) => key).join(), make);
}

/**
 * Checks a call's input. `null` counts as left out. An unknown key is refused, since a misspelt `dryRun` or `ttl` would
 * otherwise do what the caller meant to prevent.
 */
export function checkInput<Shape extends Fields>(fields: Shape, given: unknown = {}): Checked<Shape> {
  const isObject = typeof given === 'object' && !Array.isArray(given);
  const input = isObject
    ? Object.entries(given ?? {}).filter(([, value]) => value !== null && value !== undefined)
    : [];
  for (const [key] of input) if (!Object.hasOwn(fields, key)) throw unknownKey(key, Object.keys(fields));
  const schema = schemaFor(
    fields,
    input.map(([key]) => key),
  ) as ObjectOf<Shape>;
  return validate(schema, isObject ? Object.fromEntries(input) : given, {
    code: 'INVALID_INPUT',
    subject: 'the call',
    hint: 'correct that value; `vant --help` and the docs give the forms',
  });
}

export function unknownKey(key: string, known: string[]): VantError {
  const meant = nearestName(key, known);
  const keys = known.length > 0 ? `it takes ${known.join(', ')}` : 'it takes no input';
  return new VantError('INVALID_INPUT', `the call has an unknown key: ${excerpt(key)}`, {
    hint: meant ? `did you mean ${meant}?` : keys,
  });
}

/** For fields that are each valid, and make no sense together. */
export const wrongCall = (message: string, hint: string): VantError =>
  new VantError('INVALID_INPUT', message, { hint });
