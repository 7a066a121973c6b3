import {barX, barY, rectY, ruleY, text} from '@observablehq/plot';
import type {Findings, GroupWaiting} from '../analysis/findings/findings.js';
import type {Spell} from '../analysis/findings/wait-charges.js';
import {formatCount, formatDuration, plural} from '../base/units.js';
import {jobAndUser} from '../explain/wording.js';
import {legend, stacked, states} from './causes.js';
import {amountAxis, figure, labelledRows, timeAxis, unitFor} from './chart.js';
import {groupName, percent} from './wording.js';

const tidy = {shapeRendering: 'crispEdges'} as const;

export function overTimeCharts({overTime, summary, workload}: Findings): HTMLElement[] {
	const {from, to, width, usedSlots, pending} = overTime;
	const {x, place} = timeAxis(from, to, workload.calendar);
	const edges = Array.from({length: usedSlots.length + 1}, (_, bin) => place(Math.min(to, from + bin * width)));
	const span = {x1: ({bin}: {bin: number}) => edges[bin], x2: ({bin}: {bin: number}) => edges[bin + 1], ...tidy};
	const use = usedSlots.map((slots, bin) => ({bin, share: (100 * slots) / summary.slots}));
	const utilization = figure('Utilization', {
		x,
		y: {
			domain: [0, Math.max(100, ...use.map(({share}) => share))],
			grid: true,
			label: '% of slots in use',
			labelArrow: false,
		},
		marks: [rectY(use, {...span, y: 'share', fill: '#5b6b82'}), ruleY([0])],
	});
	if (pending.length === 0) return [utilization];
	const present = pending.map(([cause]) => cause);
	const queue = stacked(pending).flatMap(([cause, means]) =>
		means.flatMap((jobs, bin) => (jobs > 0 ? {bin, jobs, color: states[cause].color} : [])),
	);
	const options = {
		x,
		y: {grid: true, label: 'jobs waiting', labelArrow: false, nice: true},
		marks: [rectY(queue, {...span, y: 'jobs', fill: 'color'}), ruleY([0])],
	};
	return [utilization, figure('The queue, by cause', options, legend(present))];
}

const waitBands = [
	['no wait', 0],
	['up to 1m', 60],
	['1m–10m', 600],
	['10m–1h', 3600],
	['1h–4h', 4 * 3600],
	['4h–12h', 12 * 3600],
	['12h–1d', 86_400],
	['1d–3d', 3 * 86_400],
	['3d–7d', 7 * 86_400],
	['over 7d', Infinity],
] as const;

export function distributionChart(waits: Float64Array): HTMLElement {
	let counted = 0;
	const bands = waitBands.map(([band, most]) => {
		const before = counted;
		while (counted < waits.length && waits[counted] <= most) counted++;
		return {band, jobs: counted - before};
	});
	const label = ({jobs}: {jobs: number}) => (jobs > 0 ? `${formatCount(jobs)}\n${percent(jobs / waits.length)}` : '');
	return figure('Jobs by length of wait', {
		marginTop: 40,
		marginLeft: 0,
		marginBottom: 28,
		x: {domain: bands.map(({band}) => band), label: null, tickSize: 0},
		y: {axis: null},
		marks: [
			barY(bands, {x: 'band', y: 'jobs', fill: '#5b6b82'}),
			text(bands, {x: 'band', y: 'jobs', text: label, lineAnchor: 'bottom', lineHeight: 1.15, dy: -5}),
			ruleY([0]),
		],
	});
}

export function groupChart(caption: string, grouping: string, groups: readonly GroupWaiting[]): HTMLElement {
	const [unit, size] = unitFor(groups[0].seconds);
	const present = groups.flatMap(({byCause}) => byCause.map(([cause]) => cause));
	const parts = groups.flatMap(({byCause}, row) =>
		stacked(byCause).map(([cause, seconds]) => ({row, time: seconds / size, color: states[cause].color})),
	);
	const options = {
		...labelledRows(groups.map(({name}) => groupName(grouping, name))),
		marginRight: 210,
		x: amountAxis(`${unit} waited, all jobs together`, 6),
		marks: [
			barX(parts, {y: 'row', x: 'time', fill: 'color'}),
			text(groups, {
				y: (_, row) => row,
				x: ({seconds}) => seconds / size,
				text: ({jobs, seconds}) => `${plural(jobs, 'job')}, mean ${formatDuration(seconds / jobs)}`,
				textAnchor: 'start',
				dx: 6,
			}),
		],
	};
	return figure(caption, options, legend(present));
}

export function ganttChart({jobs, workload, overTime}: Findings, spells: readonly Spell[]): HTMLElement {
	const end = spells.reduce((latest, {to}) => Math.max(latest, to), overTime.from + 1);
	const {x, place} = timeAxis(jobs.submit[0], end, workload.calendar);
	const labels = Array.from({length: jobs.count}, (_, job) => jobAndUser(jobs, job));
	const bars = barX(spells, {
		y: 'job',
		x1: ({from}) => place(from),
		x2: ({to}) => place(to),
		fill: ({state}: Spell) => states[state].color,
	});
	const options = {...labelledRows(labels, jobs.count > 40 ? 14 : 22), x: {...x, grid: true}, marks: [bars]};
	return figure('Each job from its submission to its end', options, legend(spells.map(({state}) => state)));
}
