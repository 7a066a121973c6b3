import {type Checkpoint, Engine, Next} from '../../engine/engine.js';
import {SparseCheckpoints} from '../../engine/sparse-checkpoints.js';
import {inspectTurn} from '../../explain/turn.js';
import type {WaitReason} from '../../explain/why/wait-watcher.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import {allJobs, type Workload} from '../../model/workload.js';
import {summarizing} from '../idle-hosts.js';
import type {Summary} from '../summary.js';
import {causes, type Spell, USED_SLOTS, WaitCharges} from './wait-charges.js';

/** Seconds by cause, most first. */
export type ByCause = readonly (readonly [cause: WaitReason, seconds: number])[];

export interface Waiting {
	readonly jobs: number;
	readonly seconds: number;
	readonly byCause: ByCause;
}

export interface GroupWaiting extends Waiting {
	readonly name: string;
}

export interface LongestWait extends Waiting {
	readonly job: number;
	/** What `why` says of it. */
	readonly explanation?: {readonly at: number; readonly sentence: string};
}

/** Means over bins of `width` seconds. */
export interface OverTime {
	readonly from: number;
	readonly to: number;
	readonly width: number;
	readonly usedSlots: readonly number[];
	readonly pending: readonly (readonly [cause: WaitReason, jobs: readonly number[]])[];
}

export const groupings = ['queue', 'account', 'user'] as const;

/** What a report shows. Waiting is that of the jobs in the summary's mean: started, and submitted in the window. */
export interface Findings {
	readonly workload: Workload;
	readonly jobs: JobTable;
	readonly summary: Summary;
	/** Shortest first. */
	readonly waits: Float64Array;
	readonly waiting: Waiting;
	/** Most waiting first. */
	readonly groups: Readonly<Record<(typeof groupings)[number], readonly GroupWaiting[]>>;
	readonly longest: readonly LongestWait[];
	readonly overTime: OverTime;
	/** Absent if there are too many jobs to draw. */
	readonly spells?: readonly Spell[];
}

export const MOST_JOBS_DRAWN = 200;
const LONGEST_SHOWN = 10;
const MOST_CHECKPOINTS = 64;

function waitingOf({charges}: WaitCharges, rows: readonly number[]): Waiting {
	const byCause = causes
		.map((cause, index) => {
			const column = charges[index]?.seconds;
			return [cause, column ? rows.reduce((sum, job) => sum + column[job], 0) : 0] as const;
		})
		.filter(([, total]) => total > 0)
		.sort((a, b) => b[1] - a[1]);
	return {jobs: rows.length, seconds: byCause.reduce((sum, [, total]) => sum + total, 0), byCause};
}

function groupsOf(ledger: WaitCharges, rows: readonly number[], nameOf: (job: number) => string): GroupWaiting[] {
	const members = new Map<string, number[]>();
	for (const job of rows) {
		const group = members.get(nameOf(job));
		if (group) group.push(job);
		else members.set(nameOf(job), [job]);
	}
	return [...members].map(([name, own]) => ({name, ...waitingOf(ledger, own)})).sort((a, b) => b.seconds - a.seconds);
}

/** Jobs that one user submitted at one moment, such as an array, are listed once. */
function longestOf(jobs: JobTable, rows: readonly number[], waitOf: (job: number) => number): number[] {
	let longest: number[] = [];
	for (const job of rows) {
		if (waitOf(job) <= (longest.length < LONGEST_SHOWN ? 0 : waitOf(longest[LONGEST_SHOWN - 1]))) continue;
		const sibling = longest.find(
			other => jobs.profile[other] === jobs.profile[job] && jobs.submit[other] === jobs.submit[job],
		);
		if (sibling !== undefined && waitOf(sibling) >= waitOf(job)) continue;
		longest = [...longest.filter(other => other !== sibling), job]
			.sort((a, b) => waitOf(b) - waitOf(a))
			.slice(0, LONGEST_SHOWN);
	}
	return longest;
}

function runWithCheckpoints(engine: Engine): Checkpoint[] {
	const checkpoints = new SparseCheckpoints(MOST_CHECKPOINTS);
	while (!engine.isComplete) {
		checkpoints.add(engine.save());
		engine.run(engine.round + checkpoints.spacing);
	}
	return checkpoints.all;
}

function explain(engine: Engine, checkpoints: Checkpoint[], job: number, round: number): LongestWait['explanation'] {
	const checkpoint = checkpoints.findLast(saved => saved.round < round);
	if (!checkpoint) return undefined;
	engine.restore(checkpoint);
	engine.run(round - 1);
	for (let next = engine.peek(); next < Next.Round; next = engine.peek()) engine.perform(next);
	const at = engine.nextTime;
	const sentence = inspectTurn(engine, job, 'summary')?.sentence;
	return sentence ? {at, sentence} : undefined;
}

function overTimeOf({bins, charges}: WaitCharges, to: number): OverTime {
	const usedSlots = bins.means(USED_SLOTS, to);
	const pending = causes
		.flatMap((cause, index) => (charges[index] ? [[cause, bins.means(index, to)] as const] : []))
		.filter(([, means]) => means.some(mean => mean > 0));
	return {from: bins.from, to, width: bins.width, usedSlots, pending};
}

/** One replay, and a few rounds again for each explanation. */
export function findingsOf(workload: Workload): Findings {
	// Explanations speak of hosts, so the checkpoints must know them.
	const engine = new Engine(workload);
	const {count} = allJobs(workload);
	const spells = count <= MOST_JOBS_DRAWN ? [] : undefined;
	const ledger = new WaitCharges(engine, count, spells);
	const summary = summarizing(engine);
	const checkpoints = runWithCheckpoints(engine);
	ledger.close();

	const {jobs, totals} = engine.state;
	const waitOf = (job: number) => ledger.starts[job] - jobs.submit[job];
	const rows: number[] = [];
	for (let job = 0; job < jobs.count; job++)
		if (waitOf(job) >= 0 && jobs.submit[job] >= totals.from && jobs.submit[job] <= totals.to) rows.push(job);
	const groupsBy = (key: (typeof groupings)[number]) => groupsOf(ledger, rows, job => profileOf(jobs, job)[key]);
	const unobserved = new Engine(workload);
	return {
		workload,
		jobs,
		summary: summary(),
		waits: new Float64Array(rows.map(waitOf)).sort(),
		waiting: waitingOf(ledger, rows),
		groups: {queue: groupsBy('queue'), account: groupsBy('account'), user: groupsBy('user')},
		longest: longestOf(jobs, rows, waitOf).map(job => {
			const waiting = waitingOf(ledger, [job]);
			const round = ledger.longestRound(job, waiting.byCause[0][0]);
			return {job, ...waiting, explanation: explain(unobserved, checkpoints, job, round)};
		}),
		overTime: overTimeOf(ledger, Math.min(totals.to, engine.now)),
		spells,
	};
}
