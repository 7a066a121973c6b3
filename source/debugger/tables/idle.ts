import {InputError} from '../../base/errors.js';
import {didYouMean} from '../../base/nearest.js';
import {tableLines} from '../../base/table.js';
import {quoted} from '../../base/text.js';
import {formatAmount, plural} from '../../base/units.js';
import {divideIdle} from '../../explain/idle.js';
import {lastRoundPlan} from '../../explain/reservations.js';
import {jobAndUser, quantity} from '../../explain/wording.js';
import type {PoolView} from '../../scheduler/index.js';
import type {Scene} from '../scene.js';

const JOBS_NAMED = 3;

function poolNamed(pools: readonly PoolView[], name: string): PoolView {
	const pool = pools.find(candidate => candidate.name === name);
	if (pool) return pool;
	const names = pools.map(candidate => candidate.name);
	throw new InputError(`no resource ${quoted(name)}${didYouMean(name, names) || `; there are ${names.join(', ')}`}`);
}

export function idleLines(scene: Scene, resource = 'slots'): string[] {
	const {state} = scene.engine;
	const {hosts, declaredPools} = state.cluster.resources;
	const pool = poolNamed(declaredPools, resource);
	const shares = divideIdle(scene.engine, lastRoundPlan(scene), pool).filter(({amount}) => amount > 0);
	const free = shares.reduce((sum, {amount}) => sum + amount, 0);
	const total = pool.total.reduce((sum, amount) => sum + amount, 0);
	const rows = shares.map(({cause, meaning, amount, hosts: where, jobs}) => {
		const named = jobs.slice(0, JOBS_NAMED).map(job => jobAndUser(state.jobs, job));
		const who = named.length > 0 ? `: ${named.join(', ')}${jobs.length > JOBS_NAMED ? ' and others' : ''}` : '';
		return [`  ${cause}`, formatAmount(pool.name, amount), hosts.formatBriefly(where), meaning + who];
	});
	return [
		`${formatAmount(pool.name, free)} of ${quantity(pool.name, total)} idle, with ${plural(state.waiting.size, 'job')} pending`,
		...tableLines(rows),
	];
}
