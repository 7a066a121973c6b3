import {formatAmount, formatCount, formatDuration, isSized, parseSize, plural} from '../../base/units.js';
import type {State} from '../../engine/state.js';
import type {JobEdit} from '../../model/job-edit.js';
import {profileOf} from '../../model/jobs.js';
import {followsRecord} from '../../model/site.js';
import {quantity, taskRange} from '../wording.js';

/** One way to ask for less. A job that starts sooner at some value is taken to do so at any lower one. */
export interface Knob {
	readonly least: number;
	/** The most that is still less than it asks now. */
	readonly most: number;
	edit(value: number): JobEdit;
	/** As a scenario spells it. */
	change(value: number): Record<string, string | number>;
	text(value: number): string;
}

/** Longer than any replay, for a job with no limit. */
const A_CENTURY = 100 * 365 * 86_400;

function limitKnob({jobs}: State, job: number): Knob {
	return {
		least: Math.max(1, jobs.runtime[job]),
		most: Math.min(jobs.limit[job] - 1, A_CENTURY),
		edit: limit => ({limit}),
		change: limit => ({limit}),
		text: limit =>
			`A time limit of ${formatDuration(limit)}${limit >= 3600 && limit % 60 !== 0 ? ` (${formatCount(limit)} s)` : ''}`,
	};
}

function tasksKnob({jobs}: State, job: number): Knob {
	const [min, max] = [jobs.minTasks[job], jobs.maxTasks[job]];
	const rangeFrom = (tasks: number) => [tasks, min === max ? tasks : max] as const;
	return {
		least: 1,
		most: min - 1,
		edit: tasks => ({tasks: rangeFrom(tasks)}),
		change: tasks => ({tasks: min === max ? tasks : taskRange(tasks, max)}),
		text: tasks => `${min === max ? '' : 'A minimum of '}${plural(tasks, 'task')} in place of ${formatCount(min)}`,
	};
}

/** One for each amount in the request's `rusage[]`. Sizes go by whole megabytes. */
function usageKnobs({jobs}: State, job: number): Knob[] {
	const {request} = profileOf(jobs, job);
	return [...request.matchAll(/(?<=rusage\s*\[[^\]]*?)\b(\w+)\s*=\s*([\d.]+[a-z]*)/dgi)].flatMap(match => {
		const [, resource, spelled] = match;
		const amount = isSized(resource) ? parseSize(spelled) : Number(spelled);
		if (resource === 'duration' || !amount) return [];
		const [from, to] = (match.indices as RegExpIndicesArray)[2] as [number, number];
		const spell = (value: number) =>
			!isSized(resource) ? value : value % 1024 === 0 ? `${value / 1024}G` : `${value}M`;
		const withValue = (value: number) => ({request: request.slice(0, from) + spell(value) + request.slice(to)});
		return {
			least: 1,
			most: Math.ceil(amount) - 1,
			edit: (value: number) => ({profile: withValue(value)}),
			change: withValue,
			text: (value: number) => `${quantity(resource, value)} in place of ${formatAmount(resource, amount)}`,
		};
	});
}

export function knobsOf(state: State, job: number): Knob[] {
	const limit = followsRecord(state.site) ? [] : [limitKnob(state, job)];
	return [...limit, tasksKnob(state, job), ...usageKnobs(state, job)].filter(({least, most}) => least <= most);
}
