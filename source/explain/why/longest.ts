import type {Work} from '../../base/work.js';
import {Engine} from '../../engine/engine.js';
import {Outcomes} from '../../engine/outcomes.js';
import {runWhile} from '../../engine/slices.js';
import type {JobTable} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import {type Stretch, WaitWatcher} from './wait-watcher.js';

export interface LongWait {
	readonly job: number;
	readonly submit: number;
	/** Absent if it never starts. */
	readonly start?: number;
	/** Until its start, its cancellation, or the end of the replay. */
	readonly wait: number;
	readonly stretches: readonly Stretch[];
}

function* findLongest(
	workload: Workload,
	count: number,
): Work<{jobs: JobTable; longest: Omit<LongWait, 'stretches'>[]}> {
	const engine = new Engine(workload, false);
	const outcomes = new Outcomes(engine);
	engine.observe(outcomes);
	yield* runWhile(engine);
	const {jobs} = engine.state;
	const longest: Omit<LongWait, 'stretches'>[] = [];
	for (let job = 0; job < jobs.count; job++) {
		const {attempt, end = engine.now} = outcomes.statusOf(job);
		const wait = (attempt?.start ?? end) - jobs.submit[job];
		if (wait <= (longest[count - 1]?.wait ?? 0)) continue;
		// An array is listed once, by the element that waited longest.
		const sibling = longest.findIndex(other => jobs.element[job] > 0 && jobs.id[other.job] === jobs.id[job]);
		if (sibling >= 0 && longest[sibling].wait >= wait) continue;
		longest[sibling >= 0 ? sibling : Math.min(longest.length, count - 1)] = {
			job,
			submit: jobs.submit[job],
			start: attempt?.start,
			wait,
		};
		longest.sort((a, b) => b.wait - a.wait || a.job - b.job);
	}
	return {jobs, longest};
}

/** The longest waits of a whole replay, with their reasons: one pass to find them, and one that watches them. */
export function* longestWaits(workload: Workload, count = 10): Work<{jobs: JobTable; waits: LongWait[]}> {
	const {jobs, longest} = yield* findLongest(workload, count);
	const engine = new Engine(workload, false);
	const watchers = longest.map(({job}) => new WaitWatcher(engine, job));
	const unstarted = watchers
		.map((watcher, index) => ({watcher, submit: longest[index].submit}))
		.sort((a, b) => b.submit - a.submit);
	let watching: {watcher: WaitWatcher; stop: () => void}[] = [];
	yield* runWhile(engine, () => {
		while (unstarted.length > 0 && unstarted[unstarted.length - 1].submit <= engine.nextTime) {
			const {watcher} = unstarted.pop() as (typeof unstarted)[0];
			watching.push({watcher, stop: engine.observe(watcher)});
		}
		if (watching.some(({watcher}) => watcher.isOver)) {
			for (const {watcher, stop} of watching) if (watcher.isOver) stop();
			watching = watching.filter(({watcher}) => !watcher.isOver);
		}
		return unstarted.length + watching.length > 0;
	});
	for (const {watcher} of watching)
		if (watcher.start === undefined && watcher.cancelledAt === undefined) watcher.close(engine.now);
	return {jobs, waits: longest.map((wait, index) => ({...wait, stretches: watchers[index].stretches}))};
}
