import {Recorder} from '../analysis/recorder.js';
import type {Engine} from '../engine/engine.js';
import {allocationOf} from '../model/allocation.js';
import type {Decision} from '../model/equality.js';
import type {EventType, JobRange} from '../model/events.js';
import {jobName, rowsIn} from '../model/job-ids.js';
import type {Ending} from '../model/jobs.js';
import {requireKnown} from './known.js';

export interface Event {
	readonly type: EventType;
	readonly time: number;
	readonly jobs: readonly string[];
	/** The hosts, the setting or the timer. */
	readonly detail: string;
}

export interface Round {
	readonly round: number;
	readonly time: number;
	/** Its preemptions and starts, and a `PEND` for each job whose main reason changed. */
	readonly decisions: readonly Decision[];
}

/** Watches a replay, and changes nothing in it. */
export interface Observer {
	event?(event: Event): void;
	/** Not called for the rounds of an `interval` in which nothing can have changed. */
	round?(round: Round): void;
	ended?(job: {readonly id: string; readonly time: number; readonly state: Ending}): void;
}

/** Tells observers what an engine does, by name and not by row. Only what one of them listens for is worked out. */
export class Audience {
	private readonly roundObservers: Observer[] = [];

	constructor(private readonly engine: Engine) {}

	add(observer: Observer): void {
		if (Object.getPrototypeOf(observer) === Object.prototype) {
			const methods = Object.entries(observer).flatMap(([name, value]) => (typeof value === 'function' ? name : []));
			requireKnown('observer method', methods, ['event', 'round', 'ended']);
		}
		const {engine} = this;
		if (observer.event) engine.observe({event: event => observer.event?.({...event, jobs: this.namesOf(event.jobs)})});
		if (observer.ended)
			engine.observe({ended: (job, state) => observer.ended?.({id: this.nameOf(job), time: engine.now, state})});
		if (observer.round && this.roundObservers.push(observer) === 1) this.followRounds();
	}

	private followRounds(): void {
		const {engine, nameOf} = this;
		let decisions: Decision[] = [];
		new Recorder(
			engine,
			{
				preempt: (job, victims) => decisions.push({kind: 'PREEMPT', job: nameOf(job), victims: victims.map(nameOf)}),
				dispatch: (job, placement, hosts) =>
					decisions.push({kind: 'DISPATCH', allocation: allocationOf(nameOf(job), placement, hosts)}),
				pend: (jobs, main, detail) => {
					const reason = {main, hosts: [], resources: [], ...detail};
					for (const job of this.namesOf(jobs)) decisions.push({kind: 'PEND', job, reason});
				},
			},
			true,
		);
		engine.observe({
			round: () => {
				const round = {round: engine.round, time: engine.now, decisions};
				decisions = [];
				for (const observer of this.roundObservers) observer.round?.(round);
			},
		});
	}

	private readonly nameOf = (job: number) => jobName(this.engine.state.jobs, job);

	private namesOf(ranges: readonly JobRange[]): string[] {
		return rowsIn(ranges).map(this.nameOf);
	}
}
