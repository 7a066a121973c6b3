import {barY, dot, line, type PlotOptions, ruleY} from '@observablehq/plot';
import {printable} from '../base/text.js';
import {formatDuration, plural} from '../base/units.js';
import {rowsCells} from '../sweep/rows-text.js';
import type {Row} from '../sweep/study.js';
import {caveats} from './caveats.js';
import {axisLabel, figure, palette, unitFor} from './chart.js';
import {element, note, type Origin, page, section, swatch, table} from './page.js';

interface Measure {
	readonly caption: string;
	of(row: Row): number;
	/** The name and size of the unit that suits the greatest value. */
	unit(greatest: number): readonly [string, number];
}

const measures: readonly Measure[] = [
	{caption: 'Mean wait', of: row => row.meanWait, unit: unitFor},
	{caption: 'Longest wait', of: row => row.maxWait, unit: unitFor},
	{caption: 'Mean bounded slowdown', of: row => row.meanBoundedSlowdown, unit: () => ['times', 1]},
	{caption: 'Utilization', of: row => row.utilization, unit: () => ['% of slots in use', 0.01]},
];

const distinct = (values: readonly string[]) => [...new Set(values)];
const settingsText = (keys: readonly string[], {settings}: Row) =>
	keys.map(key => `${key}=${settings[key]}`).join(', ');
const valuesOf = (key: string, rows: readonly Row[]) => distinct(rows.map(row => String(row.settings[key])));

/** Along one key, with a colour for each combination of the others if there are colours enough. */
function chart(
	{caption, of, unit}: Measure,
	along: string,
	keys: readonly string[],
	rows: readonly Row[],
): HTMLElement {
	const others = keys.filter(key => key !== along);
	const series = distinct(rows.map(row => settingsText(others, row)));
	const values = valuesOf(along, rows);
	const isColoured = series.length <= palette.length;
	const [unitName, size] = unit(Math.max(...rows.map(of)));
	const points = rows.map(row => ({
		value: String(row.settings[along]),
		color: palette[isColoured ? series.indexOf(settingsText(others, row)) : 0],
		y: of(row) / size,
	}));
	const axis = {label: printable(along), labelAnchor: 'center', labelArrow: false} as const;
	const named = {...axis, domain: values, tickFormat: axisLabel, tickRotate: values.length > 8 ? -35 : 0};
	const numbered = {x: ({value}: {value: string}) => Number(value), y: 'y'};
	let layout: PlotOptions;
	if (values.length > 2 && values.every(value => Number.isFinite(Number(value)))) {
		const ticks = values.length <= 12 ? {ticks: values.map(Number), tickFormat: String} : {};
		const lines = isColoured && line(points, {...numbered, stroke: 'color', sort: numbered.x});
		layout = {
			x: {...axis, ...ticks, inset: 16},
			marks: [lines || null, dot(points, {...numbered, fill: 'color', r: 4})],
		};
	} else if (isColoured) {
		const bars = barY(points, {fx: 'value', x: 'color', y: 'y', fill: 'color'});
		layout = {
			fx: {...named, axis: 'bottom', padding: 0.3},
			x: {axis: null, domain: palette.slice(0, series.length)},
			marks: [bars],
		};
	} else layout = {x: {...named, type: 'point'}, marks: [dot(points, {x: 'value', y: 'y', stroke: 'color'})]};
	const options = {
		...layout,
		...(values.length > 8 && {height: 290, marginBottom: 100}),
		y: {grid: true, nice: true, label: unitName, labelArrow: false},
		marks: [layout.marks, ruleY([0])],
	};
	const entries = series.map((name, index) => swatch(palette[index], name));
	return figure(`${caption} by ${along}`, options, others.length > 0 && isColoured && element('div.legend', entries));
}

function lead(keys: readonly string[], rows: readonly Row[]): string {
	const sorted = rows.toSorted((a, b) => a.meanWait - b.meanWait);
	const [best, worst] = [sorted[0], sorted[sorted.length - 1]];
	const at = (row: Row) => `${formatDuration(row.meanWait)}, with ${settingsText(keys, row)}`;
	return [
		`The workload was simulated ${rows.length === 1 ? 'once' : plural(rows.length, 'time')}, varying ${keys.join(' and ')}.`,
		best.meanWait === worst.meanWait
			? `The mean wait was ${formatDuration(best.meanWait)} throughout.`
			: `The mean wait was shortest, at ${at(best)}; and longest, at ${at(worst)}.`,
		...(rows.some(row => row.started !== best.started)
			? ['Not all of them start the same number of jobs, and waits are only of those that start.']
			: []),
	].join(' ');
}

export function sweepPage(name: string, keys: readonly string[], rows: readonly Row[], origin: Origin): string {
	const [head, ...cells] = rowsCells(keys, rows);
	const [widest] = keys.toSorted((a, b) => valuesOf(b, rows).length - valuesOf(a, rows).length);
	const axes = rows.length / valuesOf(widest, rows).length <= palette.length ? [widest] : keys;
	const policies = distinct(rows.map(row => row.policy));
	return page(
		`Sweep: ${name}`,
		`${plural(rows.length, 'replay')} under ${policies.join(', ')}`,
		origin,
		element('p.lead', lead(keys, rows)),
		section(
			'The main figures',
			measures.map(measure => axes.map(along => chart(measure, along, keys, rows))),
			note(
				'Where lines coincide, only the last shows. Each point is one replay, so a small difference may be chance. To tell, run ',
				element('code', 'xce-sim compare'),
				' on the two settings.',
			),
		),
		section('Every combination', table(head, cells, keys.length)),
		caveats(rows),
	);
}
