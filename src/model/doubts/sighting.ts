import { hashOfName } from './checks.js';
import type { Moment } from './past.js';

/** What the commit of a new entry notes of its author's checkout. It holds no words. */
export interface CodeSeen {
  head?: string;
  /** The entry's names that the checkout did not have, as `shortHashOf` gives them. */
  lacks: string[];
  /** When that was, if it was before this commit, as for an entry that is published. */
  at?: string;
}

/** It has only to tell apart the names of one entry, and is too short to give a name away. */
export const shortHashOf = (name: string): string => hashOfName(name).slice(-4);

/** When someone wrote a name down or checked it, and what is known of their checkout then. */
export interface Sighting {
  time: number;
  head?: string;
  /** Set where the checkout did not have the name. */
  lacked?: true;
}

/** `undefined` where this clone lacks either commit. */
export type IsAncestor = (commit: string, of: string) => Promise<boolean | undefined>;

/** git keeps whole seconds. */
const secondOf = (time: number) => Math.floor(time / 1000);

/** Whether a name left the code after it was seen. Commits decide where they can, since a checkout may be behind. */
export async function wentAfter({ head, time }: Sighting, went: Moment, isAncestor: IsAncestor): Promise<boolean> {
  if (!went.commit) return true;
  const wasSeen = head && (await isAncestor(went.commit, head));
  return typeof wasSeen === 'boolean' ? !wasSeen : secondOf(went.time) >= secondOf(time);
}

/** Whether a change was made after the sighting. One that was only rebased or merged since was not. */
export async function isLaterWork({ head, time }: Sighting, change: Moment | undefined, isAncestor: IsAncestor) {
  if (!change) return false;
  if (!change.commit || !head) return change.written > time;
  if (await isAncestor(change.commit, head)) return false;
  return change.written > time || (await isAncestor(head, change.commit)) === true;
}

/** Whether a commit had been made by then, and the checkout had not got it yet. */
export const wasElsewhere = async ({ head, time }: Sighting, change: Moment | undefined, isAncestor: IsAncestor) =>
  !!head && !!change?.commit && change.time <= time && (await isAncestor(change.commit, head)) === false;
