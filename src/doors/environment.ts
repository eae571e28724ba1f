import { join } from 'node:path';
import type { Caller } from '../home/context.js';

/** What a caller may set. Each wins over its environment variable. */
export type Settings = Partial<Pick<Caller, 'home' | 'project' | 'brain' | 'branch' | 'agent' | 'cwd'>>;

/** The part of a caller that is plain data, and so can cross to another thread. */
export type Environment = Omit<Caller, 'fs' | 'emit' | 'notify' | 'signal' | 'checkouts'>;

const agentIn = (env: Caller['env'], otherwise = 'unknown'): string => env.VANT_AGENT_ID || otherwise;

/** The one place that reads the environment and the clock. A variable that is empty is not set. */
export function readEnvironment(settings: Settings, defaultAgent?: string): Environment {
  const { env } = process;
  return {
    cwd: settings.cwd ?? process.cwd(),
    env,
    now: Date.now(),
    callId: Math.random().toString(36).slice(2, 10),
    install: join(__dirname, '..', '..'),
    home: settings.home ?? (env.VANT_HOME || undefined),
    project: settings.project,
    brain: settings.brain ?? (env.VANT_BRAIN || undefined),
    branch: settings.branch ?? (env.VANT_BRANCH || undefined),
    agent: settings.agent || agentIn(env, defaultAgent),
    secured: true,
  };
}
