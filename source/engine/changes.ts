import type {Change, JobRange, ReplayEvent} from '../model/events.js';
import {tasksOn} from '../model/placement.js';
import type {Site} from '../model/site.js';
import {HostStatus, type Run} from '../scheduler/index.js';
import {Phase} from './eligibility.js';
import type {SavedState} from './saved-state.js';
import type {MutableState} from './state.js';

/** Makes the engine's state anew from a saved one, and returns it. */
type Rebuild = (saved: SavedState) => MutableState;

const statusAfter = {HOST_OPEN: HostStatus.Open, HOST_CLOSE: HostStatus.Closed, HOST_FAIL: HostStatus.Failed};

export function describeChange(change: Change, time: number): ReplayEvent {
	const detail = 'hosts' in change ? change.hosts : 'text' in change ? change.text : '';
	return {type: change.type, time, jobs: 'jobs' in change ? change.jobs : [], detail};
}

export function applyChange(change: Change, state: MutableState, now: number, rebuild: Rebuild): void {
	switch (change.type) {
		case 'JOB_KILL':
			forEachJob(change.jobs, job => kill(state, job, now));
			return;
		case 'JOB_HOLD':
		case 'JOB_RELEASE':
			forEachJob(change.jobs, job => state.eligibility.held.set(job, change.type === 'JOB_HOLD'));
			state.review(change.jobs, now);
			return;
		case 'JOB_PUSH': {
			const grown = rebuild({...state.save(), jobs: change.table});
			for (const [from, to] of change.jobs) grown.submit(from, to, now);
			return;
		}
		case 'JOB_UPDATE':
			rebuild(updateJobs(state, change, now));
			return;
		case 'HOST_OPEN':
		case 'HOST_CLOSE':
		case 'HOST_FAIL':
			setHosts(state, change.hosts, statusAfter[change.type], now);
			return;
		case 'CONFIG':
		case 'HOST_ADD':
			rebuild(reconfigured(state, change.settings));
	}
}

function forEachJob(ranges: readonly JobRange[], visit: (job: number) => void): void {
	for (const [from, to] of ranges) for (let job = from; job < to; job++) visit(job);
}

function kill(state: MutableState, job: number, now: number): void {
	const run = state.runOf(job);
	if (run) state.end(run, now, 'CANCELLED');
	else if (state.phases[job] === Phase.Pending) state.cancel(job, now);
	else if (state.phases[job] === Phase.Unsubmitted) state.eligibility.dropped.set(job, true);
}

/** A running job keeps its tasks and hosts; only its end can move, and not into the past. */
function updateJobs(state: MutableState, {jobs, table}: Extract<Change, {table: unknown}>, now: number): SavedState {
	const saved = state.save();
	const replaced = new Map<number, Run>();
	forEachJob(jobs, job => {
		const run = state.runOf(job);
		if (run) replaced.set(job, run.retimed(table.runtime[job], table.limit[job], now));
	});
	const renewed = [...replaced.values()].flatMap(run => [run, ...run.early]);
	const kept = saved.scheduler.allocations.filter(({job}) => !replaced.has(job));
	return {...saved, jobs: table, scheduler: {...saved.scheduler, allocations: [...kept, ...renewed]}};
}

function reconfigured(state: MutableState, settings: Partial<Site>): SavedState {
	const saved = state.save();
	const {hosts} = state.site;
	const keepsHosts = JSON.stringify((settings.hosts ?? hosts).slice(0, hosts.length)) === JSON.stringify(hosts);
	const breaksPromises = !keepsHosts || settings.maintenance || settings.queues || settings.shared;
	return {
		...saved,
		site: {...state.site, ...settings},
		scheduler: {...saved.scheduler, ...(breaksPromises && {promises: undefined})},
	};
}

function setHosts(state: MutableState, hostList: string, to: HostStatus, now: number): void {
	const hosts = state.cluster.resources.hosts.find(hostList);
	state.control.setHostStatus(hosts, to);
	if (to !== HostStatus.Failed) return;
	for (const run of state.runs) if (hosts.some(host => tasksOn(run, host) > 0)) state.requeue(run, now);
}
