import {plural} from '../base/units.js';
import {Phase, type State} from '../engine/state.js';
import {type Breakdown, backfillPriorityOf, jobsAhead, priorityOf} from '../explain/priority.js';
import {countJobs, formatJobRanges} from '../model/job-ids.js';

const RANGES_SHOWN = 6;

type Line = readonly [label: string, value: string];

function linesOf(label: string, found?: Breakdown): Line[] {
	return found ? [[label, found.total], ...found.parts.map(({name, value}): Line => [`  ${name}`, value])] : [];
}

/** For a pending job: its priority factor by factor, and who stands ahead of it on which. */
export function priorityFacts({scheduler, waiting, phases, jobs}: State, job: number): Line[] {
	if (phases[job] !== Phase.Pending) return [];
	const ahead = waiting.parkedAt(job) ? [] : [...jobsAhead(scheduler, job)];
	return [
		...linesOf('Computed priority', priorityOf(scheduler.order, job)),
		...linesOf('Backfill priority', backfillPriorityOf(scheduler.order, job)),
		...ahead.map(([advantage, ranges]): Line => {
			const ids = formatJobRanges(
				jobs,
				ranges.sort((a, b) => a[0] - b[0]),
				RANGES_SHOWN,
			);
			return [`Ahead on ${advantage}`, `${plural(countJobs(ranges), 'job')}: ${ids}`];
		}),
	];
}
