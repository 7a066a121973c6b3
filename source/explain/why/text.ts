import {type Calendar, formatTime, formatTimeNear} from '../../base/clock.js';
import {tableLines} from '../../base/table.js';
import {formatAmount, formatCount, formatDuration, plural} from '../../base/units.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import {jobName} from '../../model/job-ids.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import type {HostVerdict} from '../../model/reason.js';
import {briefly, jobAndUser, jobInProse, quantity, taskCounts, userInProse, usersOf} from '../wording.js';
import type {LongWait} from './longest.js';
import type {Suggestion} from './suggest.js';
import {longestStretch, timeByReason, type Wait} from './wait.js';
import type {Stretch, WaitReason} from './wait-watcher.js';

const BAR_WIDTH = 64;
const STRETCHES_SHOWN = 12;
const BLOCKERS_SHOWN = 4;

const verdictWords: Record<HostVerdict, string> = {
	CLOSED: 'closed',
	QUEUE: 'not in its queue',
	SELECT: 'ruled out by select[]',
	WINDOW: 'in or near a maintenance window',
	OTHER_USER: 'in use by another user, and not shared',
	NO_SLOTS: 'short of slots',
	NO_RESOURCE: 'short of another resource',
	RESERVED: 'reserved',
	USABLE: 'with room',
};

/** `68 hosts: 60 short of slots, 4 not in its queue, 4 with room.` */
export function hostsText({reason}: Diagnosis): string {
	const total = reason.hosts.reduce((sum, {count}) => sum + count, 0);
	const lacking = reason.resources.filter(
		entry => entry.host && entry.resource !== 'slots' && entry.reason === 'NO_RESOURCE',
	);
	const wordsOf = (verdict: HostVerdict) =>
		verdict === 'NO_RESOURCE' && lacking.length > 0
			? `short of ${lacking.map(entry => entry.resource).join(' or ')}`
			: verdictWords[verdict];
	return `${plural(total, 'host')}: ${reason.hosts.map(entry => `${formatCount(entry.count)} ${wordsOf(entry.reason)}`).join(', ')}.`;
}

export function nearMissTexts({nearMisses}: Diagnosis): string[] {
	// A host that is wholly reserved is not near.
	const near = nearMisses.filter(({available, isReserved}) => available > 0 || !isReserved);
	return near.map(({hosts, count, resource, asked, available, isReserved}) => {
		const has = available === 0 ? 'none' : formatAmount(resource, available);
		return `${hosts} ${count === 1 ? 'has' : 'have'} ${has} of the ${quantity(resource, asked)}${isReserved ? ' unreserved' : ''}`;
	});
}

export function blockersText(jobs: JobTable, {blockers}: Stretch): string {
	const named = blockers
		.slice(0, BLOCKERS_SHOWN)
		.map(job => jobAndUser(jobs, job))
		.join(', ');
	const users = usersOf(jobs, blockers.slice(BLOCKERS_SHOWN)).flatMap(({user}) => (user ? userInProse(user) : []));
	if (blockers.length <= BLOCKERS_SHOWN) return named;
	const whose = users.slice(0, 3).join(', ') + (users.length > 3 ? ', …' : '');
	return `${named} and others${whose && ` (${whose})`}`;
}

/** `NO_RESOURCE 72%, RESERVED 28%`. */
export function sharesText(stretches: readonly Stretch[], most = Infinity): string {
	const totals = timeByReason(stretches);
	const whole = totals.reduce((sum, [, seconds]) => sum + seconds, 0);
	const percent = (seconds: number) => (whole === 0 ? 100 : Math.round((100 * seconds) / whole)) || '<1';
	return totals
		.slice(0, most)
		.map(([reason, seconds]) => `${reason} ${percent(seconds)}%`)
		.join(', ');
}

/** For each cell of a bar, the reason that fills most of it. */
export function barReasons(stretches: readonly Stretch[], width: number): WaitReason[] {
	if (stretches.length === 0) return [];
	const [{from: start}] = stretches;
	const cell = ((stretches.at(-1) as Stretch).to - start) / width;
	let first = 0;
	return Array.from({length: width}, (_, index) => {
		const [from, to] = [start + index * cell, start + (index + 1) * cell];
		while (first < stretches.length - 1 && stretches[first].to <= from) first++;
		const within: Stretch[] = [];
		for (let at = first; at < stretches.length && (at === first || stretches[at].from < to); at++) {
			within.push({...stretches[at], from: Math.max(from, stretches[at].from), to: Math.min(to, stretches[at].to)});
		}
		return timeByReason(within)[0][0];
	});
}

function outcomeText({submit, start, cancelledAt, end, workload}: Wait): string {
	const {calendar} = workload;
	const span = `${formatTime(submit, calendar)} to ${formatTimeNear(end, submit, calendar)}`;
	if (start === submit) return `started as soon as it was submitted, at ${formatTime(submit, calendar)}`;
	if (start !== undefined) return `waited ${formatDuration(end - submit)}, from ${span}`;
	if (cancelledAt !== undefined) return `was cancelled after waiting ${formatDuration(end - submit)}, from ${span}`;
	if (end === workload.live?.present) return `has waited ${formatDuration(end - submit)} so far, from ${span}`;
	return `never starts: submitted at ${formatTime(submit, calendar)}, it still pends when the replay ends`;
}

/** The one sentence that comes first. */
export function leadSentence(wait: Wait): string {
	const {sentence, reason, at, submit, start} = wait;
	if (sentence) return sentence;
	if (reason === 'INTERVAL') return 'It only waited for the next scheduling round.';
	if (reason === 'REQUEUED') return 'It was running, but that run was cut short and it had to start again.';
	if (at === undefined || start === submit) return 'It did not wait.';
	return at < submit ? 'It had not been submitted yet.' : 'It was no longer waiting.';
}

/** A time on the day of `today` is written without its day. */
export function overtakingText({overtaking, jobs, submit, workload}: Wait, today = submit): string {
	if (!overtaking) return 'No later job overtook it.';
	const first = `${jobInProse(jobs, overtaking.first)} at ${formatTimeNear(overtaking.at, today, workload.calendar)}`;
	return overtaking.count === 1
		? `One later job overtook it: ${first}.`
		: `${formatCount(overtaking.count)} later jobs overtook it; the first was ${first}.`;
}

export function suggestionText(
	{submit, start: original, workload}: Wait,
	{text, start, fittedAt}: Suggestion,
	today = submit,
): string {
	const clock = (time: number) => formatTimeNear(time, today, workload.calendar);
	if (start === undefined) return `${text}: would have fitted at ${clock(fittedAt as number)}.`;
	const gain = original === undefined ? '' : `, ${formatDuration(original - start)} sooner`;
	return `${text}: starts ${start === submit ? 'at once' : `at ${clock(start)}`}${gain}.`;
}

export function nothingHelpsText({isRecorded}: Wait): string {
	return isRecorded
		? 'Asking for less would not have made it fit any sooner.'
		: 'Nothing that was tried starts it sooner: not a shorter limit, fewer tasks, smaller amounts or another queue.';
}

function timelineLines({stretches, jobs, submit, workload}: Wait): string[] {
	const reasons = timeByReason(stretches).map(([reason]) => reason);
	const mark = (reason: WaitReason) => '█░▒▓#=+~'[reasons.indexOf(reason) % 8];
	const longest = new Set(stretches.toSorted((a, b) => b.to - b.from - (a.to - a.from)).slice(0, STRETCHES_SHOWN));
	const rows = stretches
		.filter(stretch => longest.has(stretch))
		.map(stretch => [
			`  ${mark(stretch.reason)} ${formatTimeNear(stretch.from, submit, workload.calendar)}`,
			formatDuration(stretch.to - stretch.from),
			stretch.reason,
			stretch.blockers.length > 0 ? `in the way: ${blockersText(jobs, stretch)}` : '',
		]);
	const left = stretches.length - longest.size;
	return [
		`The whole wait: ${sharesText(stretches)}`,
		`  ${barReasons(stretches, BAR_WIDTH).map(mark).join('')}`,
		...tableLines(rows),
		...(left > 0 ? [`  and ${plural(left, 'shorter stretch', 'shorter stretches')}`] : []),
	];
}

/** All but the suggestions, which take longer to come. */
export function waitLines(wait: Wait): string[] {
	const {jobs, job, at, reason, diagnosis, stretches, workload, isRecorded} = wait;
	const recorded = jobs.recordedStart[job];
	const source = isRecorded ? 'On the record' : `Simulated under ${wait.beforeSubmission.state.site.policy}`;
	const lines = [leadSentence(wait), '', `${source}, ${jobInProse(jobs, job)} ${outcomeText(wait)}.`];
	if (!isRecorded && recorded >= 0)
		lines.push(
			`On the record it started at ${formatTime(recorded, workload.calendar)}, after ${formatDuration(recorded - wait.submit)}.`,
		);
	if (diagnosis && at !== undefined) {
		lines.push(
			`At ${formatTimeNear(at, wait.submit, workload.calendar)} its reason was ${reason}. ${hostsText(diagnosis)}`,
		);
		lines.push(
			...nearMissTexts(diagnosis).map((text, index) => `${index === 0 ? '  Nearest:' : ' '.repeat(10)} ${text}`),
		);
	}
	return stretches.length === 0 ? lines : [...lines, '', ...timelineLines(wait), overtakingText(wait)];
}

/** Each suggestion, followed by the bolder one of its kind. */
export function withFurther(suggestions: readonly Suggestion[]): Suggestion[] {
	return suggestions.flatMap(suggestion => (suggestion.further ? [suggestion, suggestion.further] : suggestion));
}

export function suggestionLines(wait: Wait, suggestions: readonly Suggestion[]): string[] {
	if (wait.start === wait.submit) return [];
	if (suggestions.length === 0) return ['', nothingHelpsText(wait)];
	const scope = wait.jobs.element[wait.job] > 0 ? ' for the whole array' : '';
	const title = wait.isRecorded
		? 'What might have helped (the record cannot be run again)'
		: `What would have helped${scope}, each confirmed by running it`;
	return ['', `${title}:`, ...withFurther(suggestions).map(suggestion => `  ${suggestionText(wait, suggestion)}`)];
}

export function longestLines(jobs: JobTable, waits: readonly LongWait[], calendar?: Calendar): string[] {
	if (waits.length === 0) return ['No job waited.'];
	const rows = waits.map(({job, submit, start, wait, stretches}) => [
		jobName(jobs, job),
		profileOf(jobs, job).user,
		taskCounts(jobs.minTasks[job], jobs.maxTasks[job]),
		formatTime(submit, calendar),
		formatDuration(wait) + (start === undefined ? ', never started' : ''),
		sharesText(stretches, 2),
		briefly(blockersText(jobs, longestStretch(stretches) as Stretch)),
	]);
	return tableLines([['JOB', 'USER', 'TASKS', 'SUBMITTED', 'WAITED', 'CAUSES', 'IN THE WAY LONGEST'], ...rows]);
}
