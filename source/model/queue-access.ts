import type {JobProfile} from './jobs.js';
import type {Queue} from './site.js';

export type Closure = 'down' | 'account' | 'qos';

const bars = (names: readonly string[], allowed?: readonly string[], denied?: readonly string[]) =>
	allowed ? !names.some(name => allowed.includes(name)) : names.some(name => denied?.includes(name));

/** Why a queue does not start such a job, if it does not. `accounts` are the job's own and those above it. */
export function closureOf(queue: Queue, {qos}: JobProfile, accounts: readonly string[]): Closure | undefined {
	if (queue.down) return 'down';
	if (accounts.some(Boolean) && bars(accounts, queue.allowAccounts, queue.denyAccounts)) return 'account';
	return qos && bars([qos], queue.allowQos, queue.denyQos) ? 'qos' : undefined;
}
