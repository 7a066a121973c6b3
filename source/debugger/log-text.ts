import {evictionsFor} from '../analysis/verify/as-recorded.js';
import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {State} from '../engine/state.js';
import {briefly} from '../explain/wording.js';
import type {ReplayEvent} from '../model/events.js';
import {appendRow, formatJobRanges, jobName} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';
import {formatPlacement} from '../model/placement-text.js';
import {type MainReason, mainReasons} from '../model/reason.js';
import {preemptModes} from '../model/site.js';
import type {Run} from '../scheduler/cluster/allocation.js';
import type {Eviction} from '../scheduler/moves.js';
import {type LogEntry, PENDING_SHOWN} from './round-log.js';

/** Marks a round that is unlike the recording's. */
export const MISMATCH = 'MISMATCH';
const IDS_IN_A_DECISION = 24;

export function eventText(jobs: JobTable, {type, jobs: ranges, detail}: ReplayEvent): string {
	return [type, formatJobRanges(jobs, ranges, IDS_IN_A_DECISION), detail].filter(Boolean).join(' ');
}

/** How many identical rounds an entry stands for. */
export function repeatsOf(entry: LogEntry): number {
	return entry.kind === 'event' ? 1 : entry.lastRound - entry.round + 1;
}

/** `18139`, or `18140–18204`. */
export function roundsText(entry: LogEntry): string {
	return repeatsOf(entry) === 1 ? String(entry.round) : `${entry.round}–${entry.round + repeatsOf(entry) - 1}`;
}

/** Without its rounds or its `×N identical`. */
export function entryText(jobs: JobTable, entry: LogEntry): string {
	if (entry.kind === 'event') return eventText(jobs, entry.event);
	const {started, preempted, pending, pendingCount} = entry;
	const pend = pendingCount > 0 ? formatJobRanges(jobs, pending, PENDING_SHOWN, pendingCount) : 'none';
	return `dispatch ${started}${preempted > 0 ? `  preempt ${preempted}` : ''}  pend ${pend}${entry.differs ? `  ${MISMATCH}` : ''}`;
}

function placedText(verb: string, {jobs, cluster}: State, run: Run): string {
	return `${verb} ${jobName(jobs, run.job)}  ${briefly(formatPlacement(run.placement, cluster.resources.hosts))}`;
}

function preemptTexts({jobs}: State, evictions: readonly Eviction[], job: number): string[] {
	return preemptModes.flatMap(mode => {
		const rows: [number, number][] = [];
		const victims = evictionsFor(evictions, job).filter(eviction => eviction.mode === mode);
		for (const victim of victims.map(({run}) => run.job).sort((a, b) => a - b)) appendRow(rows, victim);
		return rows.length > 0
			? `PREEMPT ${formatJobRanges(jobs, rows, IDS_IN_A_DECISION)}  for ${jobName(jobs, job)}  ${mode}`
			: [];
	});
}

/** What a round did, in the order in which it did it. */
export interface RoundMoves {
	readonly resumptions: readonly {readonly run: Run}[];
	readonly evictions: readonly Eviction[];
	readonly starts: readonly Run[];
}

export const noMoves: RoundMoves = {resumptions: [], evictions: [], starts: []};

/** The first `most` resumptions and starts, each start after its victims. */
export function moveTexts(state: State, {resumptions, evictions, starts}: RoundMoves, most = Infinity): string[] {
	const more = Math.max(0, resumptions.length - most) + Math.max(0, starts.length - most);
	return [
		...resumptions.slice(0, most).map(({run}) => placedText('RESUME', state, run)),
		...starts
			.slice(0, most)
			.flatMap(run => [...preemptTexts(state, evictions, run.job), placedText('DISPATCH', state, run)]),
		...(more > 0 ? [`… ${more} more`] : []),
	];
}

/** One line for each reason that jobs pend for. */
export function pendTexts({jobs, waiting}: State, reasons: ReasonTracker): string[] {
	const byReason = new Map<MainReason | undefined, [number, number][]>(mainReasons.map(reason => [reason, []]));
	for (const [from, to] of waiting.ranges.sort((a, b) => a[0] - b[0])) {
		for (let job = from, end = from; job < to; job = end) {
			end = reasons.sameUntil(job, to);
			const rows = byReason.get(reasons.reasonOf(job));
			if (!rows) continue;
			appendRow(rows, job);
			rows[rows.length - 1][1] = end;
		}
	}
	return [...byReason].flatMap(([reason, rows]) =>
		rows.length > 0 ? `PEND ${formatJobRanges(jobs, rows, IDS_IN_A_DECISION)}  ${reason}` : [],
	);
}
