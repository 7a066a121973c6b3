import type {Work} from '../../base/work.js';
import {Engine} from '../../engine/engine.js';
import {runWhile} from '../../engine/slices.js';
import type {Change as SiteChange} from '../../model/events.js';
import type {Workload} from '../../model/workload.js';
import {withShifts} from '../../workload/arrivals.js';
import {compare} from './compare.js';
import {byGrouping} from './groups.js';
import {isInWindow, measure} from './measure.js';
import type {Change, Comparison, Unit} from './types.js';

/** The chance that any change of a comparison passes for real when it is not. */
const RISK = 0.05;

/** Chance agrees with the first run in N reruns once in 2^N, so the more changes there are, the more reruns it takes. */
export function rerunsNeeded({figures, groups}: Comparison): number {
	const changes = [figures, ...Object.values(groups)].flat().filter(({base, other}) => base !== other);
	return Math.ceil(Math.log2(Math.max(1, changes.length) / RISK));
}

/** From when jobs may be shifted. What follows the record, a snapshot's past or a debugger's changes is no chance. */
function* openFrom(workload: Workload): Work<number> {
	const {site, jobs, changes, opensAt, interventions = []} = workload;
	// These hold the jobs as they were, unshifted.
	if (interventions.some(({change}) => 'table' in change)) return Infinity;
	const simulates = ({change}: {change: SiteChange}) =>
		'settings' in change && (change.settings.policy ?? 'recorded') !== 'recorded';
	const isSimulated = site.policy !== 'recorded' || interventions.some(simulates);
	const simulatedFrom = isSimulated ? 0 : (changes.find(simulates)?.at ?? Infinity);
	if (!opensAt && interventions.length === 0) return simulatedFrom;
	const lastRound = Math.max(opensAt?.round ?? 0, interventions.at(-1)?.round ?? 0);
	const engine = new Engine(workload, false);
	yield* runWhile(engine, () => engine.round <= lastRound);
	const named = interventions.flatMap(({change}) => ('jobs' in change ? change.jobs : []));
	return named.reduce(
		(time, [, to]) => Math.max(time, jobs.submit[to - 1] + 1),
		Math.max(simulatedFrom, engine.now + 1),
	);
}

/** The comparison again, with the same small shifts of submit times on both sides. Nothing if no job can be shifted. */
export function* rerun(base: Workload, other: Workload, seed: number): Work<Comparison | undefined> {
	const sides = [base, other];
	const openings = [yield* openFrom(base), yield* openFrom(other)];
	const since = Math.max(0, ...openings.filter(Number.isFinite));
	const shifted = sides.map((side, index) => withShifts(side, seed, Math.max(since, openings[index])));
	// Jobs after the window alone would leave its figures all but untouched.
	const isStirred = (side: Workload, index: number) =>
		side !== sides[index] && side.jobs.submit.some(time => time >= since && isInWindow(side, time));
	if (!shifted.some(isStirred)) return undefined;
	return compare(yield* measure(shifted[0]), yield* measure(shifted[1]));
}

/** A difference stands if every rerun finds it in the same direction, and one in time by a tick of the clock. */
function judge(difference: number, again: readonly number[], unit: Unit): Pick<Change, 'range' | 'isNoise'> {
	const [low, high] = [Math.min(difference, ...again), Math.max(difference, ...again)];
	return {range: [low, high], isNoise: unit === 'seconds' ? low < 1 && high > -1 : low <= 0 && high >= 0};
}

function marked<Item extends Change & {readonly unit?: Unit}>(
	items: readonly Item[],
	reruns: readonly (readonly Item[])[],
	keyOf: (item: Item) => string,
): Item[] {
	const differences = reruns.map(again => new Map(again.map(item => [keyOf(item), item.other - item.base])));
	return items.map(item => {
		const again = differences.map(byKey => byKey.get(keyOf(item)) ?? 0);
		return {...item, ...judge(item.other - item.base, again, item.unit ?? 'seconds')};
	});
}

export function withNoise(comparison: Comparison, reruns: readonly Comparison[]): Comparison {
	if (reruns.length === 0) return comparison;
	const figures = reruns.map(again => again.figures);
	return {
		...comparison,
		figures: marked(comparison.figures, figures, ({key}) => key),
		groups: byGrouping(grouping => {
			const groups = reruns.map(again => again.groups[grouping]);
			return marked(comparison.groups[grouping], groups, ({name}) => name);
		}),
		repeats: reruns.length,
	};
}
