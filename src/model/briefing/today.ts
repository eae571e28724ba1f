import { UNITS } from '../../base/duration.js';
import { dateOf } from '../document/entry.js';

/** Tells what has happened from what is planned. That is all that a briefing takes from the day on which it is made. */
export class Today {
  private readonly start: number;
  private readonly latestDay: string;
  private hasSeenPlan = false;

  constructor(now: number) {
    this.start = now - (now % UNITS.d);
    // East of Greenwich, a day's note is begun while it is still the day before in UTC.
    this.latestDay = dateOf(now + UNITS.d);
  }

  hasReached(date: string): boolean {
    this.hasSeenPlan ||= date > this.latestDay;
    return date <= this.latestDay;
  }

  /** When any of the answers so far may change. */
  get changesAt(): number {
    return this.hasSeenPlan ? this.start + UNITS.d : Infinity;
  }
}
