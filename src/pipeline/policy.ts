import * as z from 'zod/mini';
import { VantError } from '../base/errors.js';
import { inspect, readIfThere } from '../base/files.js';
import { once } from '../base/memo.js';
import { parseJson } from '../base/validate.js';
import type { Caller, Grant } from '../home/context.js';
import { notAllowed } from '../home/context.js';
import { locateHome } from '../home/find.js';
import { cleanedPolicy, keepPolicy, policyPath } from '../home/in-checkout.js';
import { hasPersonal, mayHavePersonal } from '../home/personal.js';
import { SCOPES, type Scope } from '../model/document/file-names.js';
import type { Access } from './define.js';
import { wrongCall } from './fields.js';

const DEFAULTS: Grant = { read: SCOPES, write: SCOPES, writesPerMinute: 1200, writesPerDay: null };
const UNLIMITED: Grant = { ...DEFAULTS, writesPerMinute: null };

// Unknown keys are refused: a misspelt rule would otherwise allow what it was meant to forbid.
const schema = once(() => {
  const scopes = z.optional(z.array(z.enum(SCOPES)));
  const limit = z.nullish(z.int().check(z.minimum(0)));
  const rules = z.strictObject({ read: scopes, write: scopes, writesPerMinute: limit, writesPerDay: limit });
  return z.strictObject({ default: z.optional(rules), agents: z.optional(z.record(z.string(), rules)) });
});

/** For an automatic sync. Each write that it carries was counted against the agent's limits when it was made. */
export const withoutLimits = (grant: Grant): Grant => ({ ...grant, writesPerMinute: null, writesPerDay: null });

export const NO_GRANT: Grant = { ...UNLIMITED, read: [], write: [] };

/**
 * What the call may do. It is refused here if the policy does not give it what it needs. A write looks at the files that
 * it changes, so a scope that it may write is one that it may read.
 */
export function grantFor(caller: Caller, access: Access, only?: Scope, locate = () => locateHome(caller)): Grant {
  if (!access.read && !access.write) return NO_GRANT;
  const home = caller.secured ? locate()?.home : undefined;
  const rules = home === undefined ? UNLIMITED : readRules(caller, home);
  const needOf = (kind: 'read' | 'write') => (access[kind] === 'any' ? (only ?? 'any') : access[kind]);
  const scopesFor = (kind: 'read' | 'write'): Scope[] => {
    const need = needOf(kind) === 'personal' ? 'private' : needOf(kind);
    if (!need) return [];
    const scopes = SCOPES.filter((scope) =>
      need === 'any' ? rules[kind].includes(scope) : need === 'both' || need === scope,
    );
    const closed = scopes.find((scope) => !rules[kind].includes(scope));
    if (closed || scopes.length === 0) throw notAllowed(caller.agent, kind, closed);
    return scopes;
  };
  const needed = [...scopesFor('write'), ...scopesFor('read')];
  const namesPersonal = needOf('read') === 'personal' || needOf('write') === 'personal';
  if (namesPersonal && !mayHavePersonal(caller)) throw noPersonal(caller);
  const seesPersonal = namesPersonal || (access.personal && hasPersonal(caller));
  const withPersonal = (scopes: Scope[]): Scope[] =>
    seesPersonal && scopes.includes('private') ? [...scopes, 'personal'] : scopes;
  return {
    ...rules,
    read: withPersonal(SCOPES.filter((scope) => rules.read.includes(scope) || needed.includes(scope))),
    write: withPersonal(SCOPES.filter((scope) => access.write && rules.write.includes(scope))),
  };
}

const noPersonal = ({ home }: Caller) =>
  home === undefined
    ? wrongCall('HOME is not set, so there is no personal memory', 'set it to your own folder')
    : wrongCall(
        'a named home is used alone, without personal memory',
        'leave out --personal, or else --home and VANT_HOME',
      );

function readRules(context: Caller, home: string): Grant {
  const { fs } = context;
  const path = policyPath(home);
  // First, since another call may be putting the file back.
  const cleaned = cleanedPolicy(fs, home);
  const isThere = inspect(fs, path);
  const bytes = isThere ? readIfThere(fs, path) : cleaned;
  if (!isThere && !bytes) return DEFAULTS;
  const complaint = { code: 'POLICY_INVALID', subject: path, hint: 'mend it; docs/reference/policy.md has the keys' };
  if (!bytes) throw new VantError(complaint.code, `${path} is a folder, or a link to nothing`, complaint);
  const { default: common, agents = {} } = parseJson(schema(), bytes, complaint);
  keepPolicy(fs, home, bytes);
  return { ...DEFAULTS, ...common, ...(Object.hasOwn(agents, context.agent) && agents[context.agent]) } as Grant;
}
