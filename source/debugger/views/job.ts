import {formatTimeNear} from '../../base/clock.js';
import {formatDuration} from '../../base/units.js';
import {
	barReasons,
	blockersText,
	hostsText,
	leadSentence,
	nearMissTexts,
	nothingHelpsText,
	overtakingText,
	sharesText,
	suggestionText,
} from '../../explain/why/text.js';
import {taskCounts} from '../../explain/wording.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import {reportJob} from '../job-report.js';
import type {Scene} from '../scene.js';
import type {JobView, WaitView} from './types.js';
import type {Answer} from './wait-explainer.js';

/** As many as the widest screen has columns. */
const BAR_CELLS = 250;
const STRETCHES_LISTED = 6;

function hostTexts(diagnosis?: Diagnosis): string[] {
	if (!diagnosis) return [];
	const misses = nearMissTexts(diagnosis);
	return [hostsText(diagnosis), ...(misses.length > 0 ? [`Nearest: ${misses.join('; ')}.`] : [])];
}

function waitView({wait, suggestions}: Answer, now: number, pends: boolean): WaitView {
	const {jobs, submit, start, cancelledAt, end, at = submit, stretches, workload} = wait;
	const clock = (time: number) => formatTimeNear(time, now, workload.calendar);
	const longest = stretches.toSorted((a, b) => b.to - b.from - (a.to - a.from)).slice(0, STRETCHES_LISTED);
	const lasts = `${now < end ? 'Waits' : 'Waited'} ${formatDuration(end - submit)} in all`;
	const pendsOn = end === workload.live?.present ? `${formatDuration(end - submit)} so far` : 'Never starts';
	const outcome = start !== undefined ? lasts : cancelledAt === undefined ? pendsOn : `${lasts}, until cancelled`;
	return {
		cause: pends ? [] : [`At ${clock(at)}: ${leadSentence(wait)}`, ...hostTexts(wait.diagnosis)],
		summary: `${outcome}: ${sharesText(stretches, 3)}`,
		bar: barReasons(stretches, BAR_CELLS),
		nowAt: submit <= now && now < end ? (now - submit) / (end - submit) : undefined,
		stretches: longest
			.sort((a, b) => a.from - b.from)
			.map(stretch => ({
				from: stretch.from,
				began: clock(stretch.from),
				lasted: formatDuration(stretch.to - stretch.from),
				reason: stretch.reason,
				inTheWay: stretch.blockers.length > 0 ? `behind ${blockersText(jobs, stretch)}` : '',
			})),
		unlisted: stretches.length - longest.length,
		overtaking: overtakingText(wait, now),
		suggestions: suggestions?.map(suggestion => suggestionText(wait, suggestion, now)),
		nothingHelps: nothingHelpsText(wait),
	};
}

export function jobView(scene: Scene, job: number, answer: Answer | 'working' | 'when paused'): JobView {
	const {state = 'not submitted yet', diagnosis, ...report} = reportJob(scene, job, taskCounts);
	const view = {...report, state, reason: diagnosis?.reason.main, hosts: hostTexts(diagnosis)};
	if (typeof answer === 'string') return {...view, wait: answer};
	return answer.wait.stretches.length === 0 ? view : {...view, wait: waitView(answer, scene.engine.now, !!diagnosis)};
}
