import {type JobTable, profileOf} from '../../model/jobs.js';
import {inQueue} from '../../model/placement.js';
import {Run} from '../cluster/allocation.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {noVictims, type Refusal, refuse, type Start, type Verdict} from '../verdict.js';

/** Each part, where all have room at once. */
type Starts = ReadonlyMap<number, Start>;

interface Group {
	readonly parts: readonly number[];
	readonly starts: Starts | undefined;
	/** Why each would not start even alone, by queue. Taken at the turn of the first, before any has reserved. */
	readonly refusals: ReadonlyMap<string, Refusal>;
	readonly isSkipped: boolean;
	notBefore?: number;
}

const keyOf = (entry: JobClass, job: number) => `${job} ${entry.kind.queue?.name}`;

const groupsByTable = new WeakMap<JobTable, Map<string, number[]>>();

function rowsByGroup(jobs: JobTable): Map<string, number[]> {
	const groups = new Map<string, number[]>();
	for (let job = 0; job < jobs.count; job++) {
		const {together} = profileOf(jobs, job);
		if (together) groups.getOrInsert(together, []).push(job);
	}
	return groups;
}

/** The parts of heterogeneous jobs, in one pass. Those of a job that are in the queue start together, and preempt nobody. */
export class Parts {
	private readonly groups = new Map<string, Group>();

	constructor(private readonly scheduler: Scheduler) {}

	begin(): void {
		if (this.groups.size > 0) this.groups.clear();
	}

	/** The verdict on a job, if it has other parts. It starts only if they can too. `isTurn` has it hold for the pass. */
	verdictOn(entry: JobClass, job: number, isTurn = true): Verdict | undefined {
		const group = this.groupOf(job, isTurn);
		if (group === undefined) return undefined;
		return (
			group.starts?.get(job) ??
			group.refusals.get(keyOf(entry, job)) ??
			refuse('notReached', 'OTHER_PART', {by: group.parts.filter(part => part !== job)})
		);
	}

	/** Follows a verdict that a job starts. */
	startOthers(job: number): void {
		const {round, queue, jobs} = this.scheduler;
		for (const [part, start] of this.groups.get(profileOf(jobs, job).together)?.starts ?? [])
			if (part !== job) round.startOutOfTurn(queue.classOf(part), part, start);
	}

	/** From when a job may reserve: the latest of the times that its parts could have, each alone. */
	notBefore(job: number): number {
		const {plan, now} = this.scheduler;
		const group = this.groupOf(job, false);
		if (group === undefined) return now;
		const soonest = (part: number) => Math.min(...this.entriesOf(part).map(entry => plan.find(part, entry).from));
		group.notBefore ??= group.isSkipped ? Infinity : Math.max(...group.parts.map(soonest));
		return group.notBefore;
	}

	/** Undefined unless two or more of its parts wait. */
	partsOf(job: number): number[] | undefined {
		const {jobs, queue, round} = this.scheduler;
		const {together} = profileOf(jobs, job);
		if (!together) return undefined;
		const rows = groupsByTable.getOrInsertComputed(jobs, rowsByGroup).get(together) as number[];
		const parts = rows.filter(part => queue.classOf(part).members.has(part) && !round.hasStarted(part));
		return parts.length > 1 ? parts : undefined;
	}

	private entriesOf(job: number): readonly JobClass[] {
		const listed = this.scheduler.queue.classOf(job);
		return listed.inEachQueue ?? [listed];
	}

	private groupOf(job: number, isTurn: boolean): Group | undefined {
		const {jobs, judge, fitter} = this.scheduler;
		const {together} = profileOf(jobs, job);
		if (!together) return undefined;
		const known = this.groups.get(together);
		const parts = known ? undefined : this.partsOf(job);
		if (parts === undefined) return known;
		const refusals = new Map<string, Refusal>();
		for (const part of parts)
			for (const entry of this.entriesOf(part))
				if (fitter.skip(entry) || !fitter.attempt(entry)) refusals.set(keyOf(entry, part), judge.refusal(entry));
		const isSkipped = parts.some(part => this.entriesOf(part).every(entry => fitter.skip(entry)));
		const group = {parts, starts: this.placeAll(parts), refusals, isSkipped};
		if (isTurn) this.groups.set(together, group);
		return group;
	}

	/** It leaves the cluster as it was. */
	private placeAll(parts: readonly number[]): Starts | undefined {
		const {cluster, jobs, now} = this.scheduler;
		const starts = new Map<number, Start>();
		const runs: Run[] = [];
		for (const part of parts) {
			const start = this.startOf(part);
			if (start === undefined) break;
			starts.set(part, start);
			const run = new Run(part, start.placement, now, jobs.runtime[part], jobs.limit[part]);
			for (const allocation of [run, ...run.early]) cluster.take(allocation);
			runs.push(run);
		}
		for (const run of runs) for (const allocation of [run, ...run.early]) cluster.give(allocation);
		return starts.size === parts.length ? starts : undefined;
	}

	private startOf(part: number): Start | undefined {
		const {fitter, queue} = this.scheduler;
		const hasSeveral = queue.classOf(part).inEachQueue !== undefined;
		for (const entry of this.entriesOf(part)) {
			const found = fitter.skip(entry) ? undefined : fitter.attempt(entry);
			const placement = found && hasSeveral ? inQueue(found, entry.kind.queue?.name ?? '') : found;
			if (placement) return {kind: 'starts', placement, victims: noVictims};
		}
		return undefined;
	}
}
