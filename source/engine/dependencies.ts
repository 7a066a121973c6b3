import type {JobRange} from '../model/events.js';
import {appendRow, findJobs} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';
import {conditionsOf, type Dependency, parseDependency, type JobCondition as Test} from '../request/dependency.js';

export enum Fate {
	Waiting,
	Running,
	Done,
	Failed,
	/** Ended without having started. */
	Dropped,
}

enum Truth {
	Never,
	NotYet,
	ForNow,
	Always,
}

/** The truth of each test for one job, by its fate. */
const truths: Record<Test['kind'], readonly Truth[]> = {
	started: [Truth.NotYet, Truth.Always, Truth.Always, Truth.Always, Truth.Never],
	ended: [Truth.NotYet, Truth.NotYet, Truth.Always, Truth.Always, Truth.Always],
	done: [Truth.NotYet, Truth.NotYet, Truth.Always, Truth.Never, Truth.Never],
	exit: [Truth.NotYet, Truth.NotYet, Truth.Never, Truth.Always, Truth.Always],
};

/** A dependency, and the rows that have it. */
interface Rule {
	readonly dependency: Dependency;
	readonly rows: [number, number][];
	readonly subjects: Map<Test, readonly JobRange[]>;
}

interface Graph {
	readonly byProfile: Map<number, Rule>;
	/** By the id that is waited for. */
	readonly watchers: Map<number, {rule: Rule; test: Test}[]>;
}

const graphs = new WeakMap<Int32Array, Graph>();

function graphOf(jobs: JobTable): Graph {
	const graph: Graph = {byProfile: new Map(), watchers: new Map()};
	for (const [profile, {depends}] of jobs.profiles.entries()) {
		if (!depends) continue;
		const dependency = parseDependency(depends);
		const rule: Rule = {
			dependency,
			rows: [],
			subjects: new Map(conditionsOf(dependency).map(test => [test, findJobs(jobs, test.job)])),
		};
		graph.byProfile.set(profile, rule);
		for (const [test, [first]] of rule.subjects) {
			if (first && !graph.watchers.get(jobs.id[first[0]])?.push({rule, test}))
				graph.watchers.set(jobs.id[first[0]], [{rule, test}]);
		}
	}
	for (let job = 0; job < jobs.count; job++) {
		const rule = graph.byProfile.get(jobs.profile[job]);
		if (rule) appendRow(rule.rows, job);
	}
	graphs.set(jobs.profile, graph);
	return graph;
}

/** The row with this array index, in rows whose indices rise; −1 if there is none. */
function elementIn({element}: JobTable, ranges: readonly JobRange[], wanted: number): number {
	for (const [from, to] of ranges) {
		let low = from;
		for (let high = to - 1; low < high;) {
			const middle = (low + high) >> 1;
			if (element[middle] < wanted) low = middle + 1;
			else high = middle;
		}
		if (element[low] === wanted) return low;
	}
	return -1;
}

/** Says which jobs still wait for others. It keeps nothing that the fates of those others do not tell. */
export class Dependencies {
	private readonly jobs: JobTable;
	private readonly graph: Graph;
	private readonly fateOf: (job: number) => Fate;
	/** For each test that has been asked: how many of its jobs give each truth. */
	private readonly tallies = new Map<Test, number[]>();

	constructor(jobs: JobTable, fateOf: (job: number) => Fate) {
		this.jobs = jobs;
		this.graph = graphs.get(jobs.profile) ?? graphOf(jobs);
		this.fateOf = fateOf;
	}

	gateOf(job: number): 'DEPENDENCY' | 'DEPENDENCY_NEVER' | undefined {
		const rule = this.graph.byProfile.get(this.jobs.profile[job]);
		const truth = rule ? this.judge(rule, rule.dependency, job) : Truth.Always;
		return truth === Truth.Never ? 'DEPENDENCY_NEVER' : truth === Truth.NotYet ? 'DEPENDENCY' : undefined;
	}

	/** The first few jobs whose tests do not hold, or with `neverWill`, cannot. */
	awaitedBy(job: number, most: number, neverWill: boolean): number[] {
		const awaited: number[] = [];
		for (const [test, subjects] of this.graph.byProfile.get(this.jobs.profile[job])?.subjects ?? []) {
			const partner = this.partnerOf(test, subjects, job);
			for (const [from, to] of partner < 0 ? subjects : [[partner, partner + 1]]) {
				for (let other = from; other < to && awaited.length < most; other++) {
					if (truths[test.kind][this.fateOf(other)] === (neverWill ? Truth.Never : Truth.NotYet)) awaited.push(other);
				}
			}
		}
		return awaited;
	}

	/** A job's fate has changed. Returns the rows for which that may matter. */
	note(job: number, was: Fate): JobRange[] {
		const {jobs} = this;
		const touched: JobRange[] = [];
		for (const {rule, test} of this.graph.watchers.get(jobs.id[job]) ?? []) {
			const [before, after] = [truths[test.kind][was], truths[test.kind][this.fateOf(job)]];
			if (before === after || !rule.subjects.get(test)?.some(([from, to]) => from <= job && job < to)) continue;
			const tally = this.tallies.get(test);
			if (tally) {
				const whole = truthOfAll(tally);
				tally[before]--;
				tally[after]++;
				if (truthOfAll(tally) !== whole) for (const rows of rule.rows) touched.push(rows);
			}
			if (!test.isPaired) continue;
			for (const [from, to] of rule.rows) {
				// Several arrays may have the one rule.
				for (let first = from, end = from; first < to; first = end) {
					end =
						jobs.id[first] === jobs.id[to - 1]
							? to
							: jobs.id.subarray(first, to).findIndex(id => id !== jobs.id[first]) + first;
					const partner = elementIn(jobs, [[first, end]], jobs.element[job]);
					if (partner >= 0) touched.push([partner, partner + 1]);
				}
			}
		}
		return touched;
	}

	private partnerOf(test: Test, subjects: readonly JobRange[], job: number): number {
		return test.isPaired && this.jobs.element[job] > 0 ? elementIn(this.jobs, subjects, this.jobs.element[job]) : -1;
	}

	private judge(rule: Rule, dependency: Dependency, job: number): Truth {
		if ('job' in dependency) return this.test(dependency, rule.subjects.get(dependency) ?? [], job);
		if (dependency.kind === 'not') return Truth.Always - this.judge(rule, dependency.operand, job);
		return Math[dependency.kind === 'and' ? 'min' : 'max'](
			this.judge(rule, dependency.left, job),
			this.judge(rule, dependency.right, job),
		);
	}

	/** An element with no partner waits for the whole array. */
	private test(test: Test, subjects: readonly JobRange[], job: number): Truth {
		const partner = this.partnerOf(test, subjects, job);
		if (partner >= 0) return truths[test.kind][this.fateOf(partner)];
		let tally = this.tallies.get(test);
		if (!tally) {
			tally = [0, 0, 0, 0];
			for (const [from, to] of subjects)
				for (let other = from; other < to; other++) tally[truths[test.kind][this.fateOf(other)]]++;
			this.tallies.set(test, tally);
		}
		return truthOfAll(tally);
	}
}

function truthOfAll(tally: readonly number[]): Truth {
	return tally[Truth.Never] > 0 ? Truth.Never : tally[Truth.NotYet] > 0 ? Truth.NotYet : Truth.Always;
}
