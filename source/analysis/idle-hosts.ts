import {HOUR} from '../base/units.js';
import type {Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import type {Ending} from '../model/jobs.js';
import {forEachHost} from '../model/placement.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import type {Run} from '../scheduler/index.js';
import {type Summary, summarize} from './summary.js';

const HOSTS_LISTED = 10;

export interface PossiblyDown {
	readonly count: number;
	/** The longest first. */
	readonly hosts: readonly {readonly host: string; readonly hours: number}[];
}

/** Finds the hosts that the record leaves idle for an hour while a job that fits them waits. It looks once an hour. */
class IdleHosts implements Observer {
	private readonly engine: Engine;
	private readonly idleSince = new Map<number, number>();
	private readonly hours = new Map<number, number>();
	private lastLook: number;

	constructor(engine: Engine) {
		this.engine = engine;
		this.lastLook = engine.workload.window?.from ?? engine.now;
	}

	ended(_job: number, _ending: Ending, run?: Run): void {
		if (run) forEachHost(run, host => this.idleSince.set(host, this.engine.now));
	}

	round(): void {
		const {now, state, workload} = this.engine;
		if (now < this.lastLook + HOUR || now > (workload.window?.to ?? Infinity) || !followsRecord(state.site)) return;
		const {cluster, scheduler, jobs} = state;
		const {slots, hosts} = cluster.resources;
		const hasWaited = (job: number) => Math.max(jobs.submit[job], jobs.begin[job]) <= now - HOUR;
		const waiting: ((host: number) => boolean)[] = [];
		scheduler.forEachClass(({first: job}) => {
			if (hasWaited(job) && !scheduler.skipOf(job) && scheduler.hasRoom(job)) waiting.push(scheduler.suitsHost(job));
		});
		for (let host = 0; host < hosts.count && waiting.length > 0; host++) {
			const since = Math.max(this.lastLook, this.idleSince.get(host) ?? -Infinity);
			if (
				slots.free[host] < slots.total[host] ||
				cluster.status[host] ||
				(this.idleSince.get(host) ?? -Infinity) > now - HOUR
			)
				continue;
			if (waiting.some(suits => suits(host)))
				this.hours.set(host, (this.hours.get(host) ?? 0) + Math.min(now - since, HOUR) / HOUR);
		}
		this.lastLook = now;
	}

	get found(): PossiblyDown | undefined {
		const {names} = this.engine.state.cluster.resources.hosts;
		const longest = [...this.hours].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, HOSTS_LISTED);
		return longest.length === 0
			? undefined
			: {
					count: this.hours.size,
					hosts: longest.map(([host, hours]) => ({host: names[host], hours: Math.round(hours)})),
				};
	}
}

/** Only a log that names its hosts says which are idle. */
export function showsIdleHosts({site, jobs}: Workload): boolean {
	return followsRecord(site) && jobs.recordedHosts.some(Boolean);
}

/**
 * Watches an engine from its beginning, which must choose hosts if its workload `showsIdleHosts`. Call what it returns
 * once the replay is complete, for the summary with the hosts that were possibly down.
 */
export function summarizing(engine: Engine): () => Summary {
	const idleHosts = showsIdleHosts(engine.workload) ? new IdleHosts(engine) : undefined;
	if (idleHosts) engine.observe(idleHosts);
	return () => ({...summarize(engine), possiblyDown: idleHosts?.found});
}
