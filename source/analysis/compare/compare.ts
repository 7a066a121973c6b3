import {firstDifference} from './first-difference.js';
import {groupChanges} from './groups.js';
import type {Measured} from './measure.js';
import {Pair} from './pair.js';
import type {Comparison, FigureChange, Figures, Unit} from './types.js';

const MOST_CHANGED = 5;

const plainFigures = [
	['started', 'jobs started', 'count'],
	['meanWait', 'mean wait', 'seconds'],
	['medianWait', 'median wait', 'seconds'],
	['p95Wait', '95th-percentile wait', 'seconds'],
	['maxWait', 'longest wait', 'seconds'],
	['meanBoundedSlowdown', 'bounded slowdown', 'ratio'],
] as const;

function figureChanges(base: Figures, other: Figures, record?: Figures): FigureChange[] {
	const change = (key: string, label: string, unit: Unit, read: (figures: Figures) => number) => ({
		key,
		label,
		unit,
		base: read(base),
		other: read(other),
		record: record && read(record),
	});
	const resources = Object.keys(base.utilizationByResource).filter(name =>
		Object.hasOwn(other.utilizationByResource, name),
	);
	return [
		...plainFigures.map(([key, label, unit]) => change(key, label, unit, figures => figures[key])),
		...resources.map(name =>
			change(`utilizationByResource.${name}`, `utilization, ${name}`, 'share', ({utilizationByResource: shares}) =>
				Object.hasOwn(shares, name) ? shares[name] : 0,
			),
		),
		change('workLost', 'work lost', 'slotSeconds', figures => figures.workLost),
	];
}

function jobChanges(pair: Pair): Pick<Comparison, 'sooner' | 'later' | 'mostChanged'> {
	const [gains, losses] = [0, 1].map(() => ({count: 0, most: [] as {job: number; delay: number}[]}));
	pair.forEachWait((job, base, other) => {
		if (base === other) return;
		const delay = other - base;
		const side = delay < 0 ? gains : losses;
		side.count++;
		const place = side.most.findLastIndex(kept => Math.abs(kept.delay) >= Math.abs(delay)) + 1;
		if (place < MOST_CHANGED) side.most = side.most.toSpliced(place, 0, {job, delay}).slice(0, MOST_CHANGED);
	});
	const mostChanged = [...gains.most, ...losses.most.reverse()].map(({job, delay}) => ({
		...pair.describe(job),
		delay: Number.isFinite(delay) ? delay : null,
	}));
	return {sooner: gains.count, later: losses.count, mostChanged};
}

/** With nothing said yet of noise. */
export function compare(base: Measured, other: Measured, record?: Figures): Comparison {
	const pair = new Pair(base, other);
	return {
		base: base.figures,
		other: other.figures,
		record,
		firstDifference: firstDifference(pair),
		figures: figureChanges(base.figures, other.figures, record),
		groups: groupChanges(pair),
		...jobChanges(pair),
		repeats: 0,
	};
}
