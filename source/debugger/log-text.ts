import {evictionsFor} from '../analysis/verify/as-recorded.js';
import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {State} from '../engine/state.js';
import {briefly} from '../explain/wording.js';
import {isStructural, type ReplayEvent} from '../model/events.js';
import {appendRow, formatJobRanges, jobName} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';
import {formatPlacement} from '../model/placement-text.js';
import type {MainReason} from '../model/reason.js';
import {preemptModes} from '../model/site.js';
import type {Eviction, RoundMoves, Run} from '../scheduler/index.js';
import {type LogEntry, PENDING_SHOWN} from './round-log.js';

/** Marks a round that is unlike the recording's. */
export const MISMATCH = 'MISMATCH';
const IDS_IN_A_DECISION = 24;

/** What a word of the log stands for, so that a screen can colour it. */
export type Role = 'event' | 'routine' | 'start' | 'preemption' | 'pend' | 'mismatch' | MainReason;
export type LogLine = readonly (readonly [text: string, role?: Role])[];

export const plainText = (line: LogLine) => line.reduce((whole, [text]) => whole + text, '');

export function eventLine(jobs: JobTable, {type, jobs: ranges, detail}: ReplayEvent): LogLine {
	const ids = formatJobRanges(jobs, ranges, IDS_IN_A_DECISION);
	return [[type, isStructural(type) ? 'event' : 'routine'], [(ids && ` ${ids}`) + (detail && ` ${detail}`)]];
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
export function entryLine(jobs: JobTable, entry: LogEntry): LogLine {
	if (entry.kind === 'event') return eventLine(jobs, entry.event);
	const {started, preempted, pending, pendingCount} = entry;
	const pend = pendingCount > 0 ? formatJobRanges(jobs, pending, PENDING_SHOWN, pendingCount) : 'none';
	const preempts: LogLine = preempted > 0 ? [['  '], [`preempt ${preempted}`, 'preemption']] : [];
	const mismatch: LogLine = entry.differs ? [['  '], [MISMATCH, 'mismatch']] : [];
	return [
		[`dispatch ${started}`, started > 0 ? 'start' : 'routine'],
		...preempts,
		['  '],
		['pend', 'pend'],
		[` ${pend}`],
		...mismatch,
	];
}

function placedLine(verb: string, {jobs, cluster}: State, run: Run): LogLine {
	return [
		[verb, 'start'],
		[` ${jobName(jobs, run.job)}  ${briefly(formatPlacement(run.placement, cluster.resources.hosts))}`],
	];
}

function preemptLines({jobs}: State, evictions: readonly Eviction[], job: number): LogLine[] {
	return preemptModes.flatMap((mode): LogLine[] => {
		const rows: [number, number][] = [];
		const victims = evictionsFor(evictions, job).filter(eviction => eviction.mode === mode);
		for (const victim of victims.map(({run}) => run.job).sort((a, b) => a - b)) appendRow(rows, victim);
		const ids = formatJobRanges(jobs, rows, IDS_IN_A_DECISION);
		return rows.length > 0 ? [[['PREEMPT', 'preemption'], [` ${ids}  for ${jobName(jobs, job)}  ${mode}`]]] : [];
	});
}

export const noMoves: RoundMoves = {resumptions: [], evictions: [], starts: []};

/** The first `most` resumptions and starts, each start after its victims. */
export function moveLines(state: State, {resumptions, evictions, starts}: RoundMoves, most = Infinity): LogLine[] {
	const more = Math.max(0, resumptions.length - most) + Math.max(0, starts.length - most);
	return [
		...resumptions.slice(0, most).map(({run}) => placedLine('RESUME', state, run)),
		...starts
			.slice(0, most)
			.flatMap(run => [...preemptLines(state, evictions, run.job), placedLine('DISPATCH', state, run)]),
		...(more > 0 ? [[[`… ${more} more`] as const]] : []),
	];
}

/** One line for each reason that jobs pend for. */
export function pendLines({jobs}: State, reasons: ReasonTracker): LogLine[] {
	return reasons
		.byReason()
		.map(([reason, rows]) => [
			['PEND', 'pend'],
			[` ${formatJobRanges(jobs, rows, IDS_IN_A_DECISION)}`],
			['  '],
			[reason, reason],
		]);
}
