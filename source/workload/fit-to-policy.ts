import {InputError} from '../base/errors.js';
import {windowOpensText} from '../formats/recording/version.js';
import type {Change, JobRange} from '../model/events.js';
import {JobBuilder} from '../model/job-builder.js';
import {countRecordedStarts, isOnRecord} from '../model/record.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {withAttemptsMerged} from './attempts.js';

/** With only some of its jobs, and the others counted as skipped. */
export function keeping(workload: Workload, isKept: (job: number) => boolean, cause: string): Workload {
	const {jobs, skipped, changes} = workload;
	const rows = Int32Array.from(jobs.id.keys()).filter(isKept);
	if (rows.length === jobs.count) return workload;
	if (rows.length === 0) throw new InputError(`no jobs to replay: skipped all for "${cause}"`, {file: workload.name});
	const builder = JobBuilder.from(jobs);
	builder.keepRows(rows);
	const keptBefore = new Int32Array(jobs.count + 1);
	for (let job = 0; job < jobs.count; job++) keptBefore[job + 1] = keptBefore[job] + Number(isKept(job));
	const moved = ([from, to]: JobRange): JobRange => [keptBefore[from], keptBefore[to]];
	return {
		...workload,
		jobs: builder.table(),
		changes: changes.map(({at, change}) => ({
			at,
			change: 'jobs' in change ? {...change, jobs: change.jobs.map(moved).filter(([from, to]) => from < to)} : change,
		})),
		skipped: {...skipped, [cause]: (skipped[cause] ?? 0) + jobs.count - rows.length},
	};
}

/** Until its window opens a log is followed under every policy, so that a simulation begins on the cluster as it was. */
function simulatedFrom(workload: Workload, at: number): Workload {
	const {site, changes} = workload;
	const settings = {policy: site.policy};
	const change: Change = {type: 'CONFIG', settings, text: windowOpensText(settings), origin: 'window'};
	const later = changes.findIndex(other => other.at >= at);
	return {
		...workload,
		site: {...site, policy: 'recorded'},
		changes: changes.toSpliced(later < 0 ? changes.length : later, 0, {at, change}),
	};
}

/** Undoes that, for a workload that is to be given other settings. */
export function asChosen(workload: Workload): Workload {
	const opening = workload.changes.find(({change}) => change.type === 'CONFIG' && change.origin === 'window');
	if (opening?.change.type !== 'CONFIG' || workload.opensAt) return workload;
	return {
		...workload,
		site: {...workload.site, ...opening.change.settings},
		changes: workload.changes.filter(other => other !== opening),
	};
}

/**
 * The workload as its policy can replay it. The record leaves out jobs that ran at a time that it does not give, and a
 * simulation those that never ran, since their run time is unknown. `keepsAttempts` leaves a requeued job's attempts as
 * the log has them.
 */
export function fitToPolicy(workload: Workload, {keepsAttempts = false} = {}): Workload {
	const {site, jobs, window, opensAt, interventions} = workload;
	if (opensAt || interventions) return workload;
	if (!followsRecord(site)) {
		const merged = keepsAttempts ? workload : withAttemptsMerged(workload);
		const {neverRan} = merged.jobs;
		const runnable = neverRan.includes(1) ? keeping(merged, job => !neverRan[job], 'never started') : merged;
		return window && jobs.recordedStart.some(start => start < window.from)
			? simulatedFrom(runnable, window.from)
			: runnable;
	}
	const starts = countRecordedStarts(jobs);
	if (starts === 0 && !jobs.neverRan.includes(1)) {
		throw new InputError('the recorded policy needs a log with start times, and this has none; try --policy easy', {
			file: workload.name,
		});
	}
	const {recordedMachine: machine, notes} = workload;
	const placed =
		machine?.stated === site.hosts
			? {...workload, site: {...site, hosts: machine.hosts}, notes: [...notes, machine.note]}
			: workload;
	return starts === jobs.count ? placed : keeping(placed, job => isOnRecord(jobs, job), 'no recorded start');
}
