import FlatQueue from 'flatqueue';
import {runMinutesPeriod} from '../model/caps.js';
import type {JobRange, ReplayEvent} from '../model/events.js';
import type {Site} from '../model/site.js';
import {type Eligibility, Phase} from './eligibility.js';

/**
 * Begin times, the edges of windows, the ends of exemptions from preemption, updates of run minutes, and a log's
 * cancellations. They follow from the state, so a checkpoint holds none.
 */
export class Timers {
	private readonly begins = new FlatQueue<JobRange>();
	private readonly cancellations = new FlatQueue<number>();
	/** Each tells whether its run still goes on. */
	private readonly exemptions = new FlatQueue<() => boolean>();
	private readonly eligibility: Eligibility;
	private readonly phases: Uint8Array;
	/** Latest first. */
	private readonly edges: number[];

	private readonly period: number;
	private readonly isAnyWaitingOnRuns: () => boolean;

	constructor(site: Site, eligibility: Eligibility, phases: Uint8Array, isAnyWaitingOnRuns: () => boolean) {
		const {maintenance = []} = site;
		this.period = runMinutesPeriod(site);
		this.isAnyWaitingOnRuns = isAnyWaitingOnRuns;
		this.eligibility = eligibility;
		this.phases = phases;
		const edges = maintenance.flatMap(({from, to}) => [from, to]);
		this.edges = edges.filter(edge => edge > eligibility.clock && edge !== Infinity).sort((a, b) => b - a);
	}

	/** `Infinity` if there is none. The timers of jobs that have since been held, started or killed are void. */
	get next(): number {
		const {begins, cancellations, exemptions, edges, phases} = this;
		while (exemptions.peek()?.() === false) exemptions.pop();
		while (begins.length > 0 && !this.isAwaited(begins.peek() as JobRange)) begins.pop();
		while (cancellations.length > 0 && phases[cancellations.peek() as number] !== Phase.Pending) cancellations.pop();
		return Math.min(
			begins.peekValue() ?? Infinity,
			cancellations.peekValue() ?? Infinity,
			exemptions.peekValue() ?? Infinity,
			edges.at(-1) ?? Infinity,
			this.nextUpdate,
		);
	}

	private get nextUpdate(): number {
		const {period, eligibility} = this;
		return period > 0 && this.isAnyWaitingOnRuns() ? (Math.floor(eligibility.clock / period) + 1) * period : Infinity;
	}

	addBegin(rows: JobRange, begin: number): void {
		this.begins.push(rows, begin);
	}

	addExemptionEnd(time: number, isRunning: () => boolean): void {
		this.exemptions.push(isRunning, time);
	}

	addCancellation(job: number, time: number): void {
		this.cancellations.push(job, time);
	}

	/** Those that fire together at a time are one event. Undefined if none does. */
	describe(time: number): ReplayEvent | undefined {
		if (this.next !== time) return undefined;
		const cancelled = this.takeCancellations(time);
		for (const job of cancelled) this.cancellations.push(job, time);
		if (cancelled.length > 0) return {type: 'JOB_KILL', time, jobs: cancelled.map(job => [job, job + 1]), detail: ''};
		const causes = [
			this.edges.at(-1) === time && 'maintenance window',
			this.begins.peekValue() === time && 'begin time',
			this.nextUpdate === time && 'run minutes fall',
			this.exemptions.peekValue() === time && 'a job may now be preempted',
		];
		return {type: 'TIMER', time, jobs: [], detail: causes.filter(Boolean).join(', ')};
	}

	/** Fires all up to `time`: returns the rows whose begin time it is and the jobs to cancel. */
	fire(time: number): {rows: JobRange[]; cancelled: number[]} {
		const {begins, edges} = this;
		const rows: JobRange[] = [];
		while ((edges.at(-1) ?? Infinity) <= time) edges.pop();
		while ((this.exemptions.peekValue() ?? Infinity) <= time) this.exemptions.pop();
		while ((begins.peekValue() ?? Infinity) <= time) rows.push(begins.pop() as JobRange);
		return {rows, cancelled: this.takeCancellations(time)};
	}

	private takeCancellations(time: number): number[] {
		const jobs: number[] = [];
		while ((this.cancellations.peekValue() ?? Infinity) <= time) jobs.push(this.cancellations.pop() as number);
		return jobs.filter(job => this.phases[job] === Phase.Pending).sort((a, b) => a - b);
	}

	private isAwaited([from, to]: JobRange): boolean {
		for (let job = from; job < to; job++)
			if (this.phases[job] === Phase.Pending && this.eligibility.awaitsBegin(job)) return true;
		return false;
	}
}
