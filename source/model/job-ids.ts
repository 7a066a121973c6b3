import {firstPassing} from '../base/search.js';
import {stretchFinder} from '../base/stretches.js';
import {formatCount} from '../base/units.js';
import type {JobRange} from './events.js';
import type {JobTable} from './jobs.js';

/** The id without an array index. */
export function baseName(jobs: JobTable, job: number): string {
	const id = jobs.id[job];
	return id >= 0 ? String(id) : jobs.names[-1 - id];
}

export function jobName(jobs: JobTable, job: number): string {
	const element = jobs.element[job];
	return baseName(jobs, job) + (element === 0 ? '' : indexSuffix(jobs, String(element - 1)));
}

const attemptPattern = /^(\d+(?:\+\d+)?(?:@.+)?)~\d+$/;

/** The id of a row that only holds what a job had earlier: `7~1` for the first attempt of job 7, or what it gave back. */
export const attemptName = (name: string, nth: number) => `${name}~${nth}`;

/** Such a row is no job of its own, so figures and lists of jobs leave it out. */
export function isEarlierAttempt(jobs: JobTable, job: number): boolean {
	return jobs.id[job] < 0 && attemptPattern.test(baseName(jobs, job));
}

export function countEarlierAttempts(jobs: JobTable): number {
	const isAttempt = jobs.names.map(name => attemptPattern.test(name));
	return isAttempt.includes(true) ? jobs.id.reduce((sum, id) => sum + Number(id < 0 && isAttempt[-1 - id]), 0) : 0;
}

/** Each such row, in order, with the row of its job if that comes later. */
export function attemptsOf(jobs: JobTable): [row: number, last: number][] {
	const owners = jobs.names.map(name => attemptPattern.exec(name)?.[1]);
	if (!owners.some(Boolean)) return [];
	const wanted = new Set(owners);
	const next = new Map<string, number>();
	const found: [number, number][] = [];
	for (let row = jobs.count - 1; row >= 0; row--) {
		const owner = jobs.id[row] < 0 ? owners[-1 - jobs.id[row]] : undefined;
		const name = owner ?? baseName(jobs, row);
		if (!wanted.has(name)) continue;
		const key = `${name} ${jobs.element[row]}`;
		const last = next.get(key);
		if (!owner) next.set(key, row);
		else if (last !== undefined) found.push([row, last]);
	}
	return found.reverse();
}

/** `[5]` and `[1-4,9]`; or as Slurm spells them, `_5` and `_[1-4,9]`. */
function indexSuffix({usesUnderscores}: JobTable, indices: string): string {
	if (!usesUnderscores) return `[${indices}]`;
	return /[,-]/.test(indices) ? `_[${indices}]` : `_${indices}`;
}

const MOST_INDEX_RANGES = 8;

const spanText = ([first, last]: [number, number]) => (first === last ? `${first}` : `${first}-${last}`);

/** The end of the rows that are one array's consecutive indices. */
const consecutiveEnd = stretchFinder<JobTable>(
	({id, element}, row) => id[row] === id[row - 1] && element[row] === element[row - 1] + 1,
);

/** Ids with arrays as ranges: `7[1-4,9] 8`. At most `most` of them, then how many of `total` jobs are left out. */
export function formatJobRanges(jobs: JobTable, ranges: readonly JobRange[], most = Infinity, total?: number): string {
	const words: {job: number; indices: [number, number][]}[] = [];
	let shown = 0;
	listing: for (const [from, to] of ranges) {
		for (let job = from, end = from; job < to; job = end) {
			const element = jobs.element[job];
			let word = words.at(-1);
			if (!word || element === 0 || jobs.id[word.job] !== jobs.id[job]) {
				if (words.length >= most) break listing;
				word = {job, indices: []};
				words.push(word);
			} else if (most !== Infinity && word.indices.length >= MOST_INDEX_RANGES) break listing;
			end = element === 0 ? job + 1 : consecutiveEnd(jobs, job, to);
			const last = word.indices.at(-1);
			if (last?.[1] === element - 2) last[1] = jobs.element[end - 1] - 1;
			else if (element > 0) word.indices.push([element - 1, jobs.element[end - 1] - 1]);
			shown += end - job;
		}
	}
	const text = words
		.map(
			({job, indices}) =>
				baseName(jobs, job) + (indices.length > 0 ? indexSuffix(jobs, indices.map(spanText).join()) : ''),
		)
		.join(' ');
	const left = (total ?? countJobs(ranges)) - shown;
	return left > 0 ? `${text} +${formatCount(left)} more` : text;
}

export function rowsIn(ranges: readonly JobRange[]): number[] {
	return ranges.flatMap(([from, to]) => Array.from({length: to - from}, (_, offset) => from + offset));
}

export function countJobs(ranges: readonly JobRange[]): number {
	return ranges.reduce((sum, [from, to]) => sum + to - from, 0);
}

/** The rows that a person means by `7`, `7[5]`, `7_5` or `7[1-4,9]`; an array's bare id is all its elements. */
export function findJobs(jobs: JobTable, spelling: string): JobRange[] {
	const whole = rowsOf(jobs, spelling);
	const parts = /^(.+?)(?:_?\[([\d,-]+|\*)\]|_(\d+))$/.exec(spelling);
	if (whole.length > 0 || !parts) return whole;
	const rows = rowsOf(jobs, parts[1]);
	if (parts[2] === '*') return rows;
	const wanted = (parts[2] ?? parts[3]).split(',').map(piece => piece.split('-').map(Number));
	const found: [number, number][] = [];
	for (const [from, to] of rows) {
		for (let job = from; job < to; job++) {
			const index = jobs.element[job] - 1;
			if (wanted.some(([low, high = low]) => index >= low && index <= high)) appendRow(found, job);
		}
	}
	return found;
}

export function appendRow(ranges: [number, number][], row: number): void {
	const last = ranges.at(-1);
	if (last?.[1] === row) last[1]++;
	else ranges.push([row, row + 1]);
}

const indexes = new WeakMap<Float64Array, {lookups: number; rows?: Int32Array; names: Map<string, number>}>();

/** A few look-ups are cheaper as scans than an index of millions of rows would be. */
const SCANS_BEFORE_INDEXING = 16;

function rowsOf(jobs: JobTable, name: string): JobRange[] {
	const index = indexes.get(jobs.id) ?? {lookups: 0, names: new Map(jobs.names.map((text, at) => [text, -1 - at]))};
	indexes.set(jobs.id, index);
	// A heterogeneous job's id stands for its leader.
	const id =
		index.names.get(name) ?? index.names.get(`${name}+0`) ?? (/^(0|[1-9]\d*)$/.test(name) ? Number(name) : undefined);
	if (id === undefined) return [];
	const found: [number, number][] = [];
	if (++index.lookups <= SCANS_BEFORE_INDEXING) {
		for (let row = jobs.id.indexOf(id); row >= 0; row = jobs.id.indexOf(id, row + 1)) appendRow(found, row);
		return found;
	}
	index.rows ??= rowsById(jobs.id);
	const {rows} = index;
	const lower = firstPassing(0, rows.length, at => jobs.id[rows[at]] >= id);
	for (let at = lower; at < rows.length && jobs.id[rows[at]] === id; at++) appendRow(found, rows[at]);
	return found;
}

function rowsById(ids: Float64Array): Int32Array {
	const rows = new Int32Array(ids.length).map((_, row) => row);
	const isInOrder = ids.every((id, row) => row === 0 || ids[row - 1] <= id);
	return isInOrder ? rows : rows.sort((a, b) => ids[a] - ids[b] || a - b);
}
