import {type PlotOptions, plot} from '@observablehq/plot';
import {type Calendar, toWall} from '../base/clock.js';
import {printable} from '../base/text.js';
import {type Content, document, element} from './page.js';

export const palette = ['#4269d0', '#efb118', '#ff725c', '#6cc5b0', '#3ca951', '#ff8ab7', '#a463f2', '#9c6b4e'];
const LABEL_LENGTH = 24;

export function figure(caption: string, options: PlotOptions, legend?: Content): HTMLElement {
	const layout = {width: 880, height: 230, marginLeft: 60, marginTop: 28, marginBottom: 42, marginRight: 24};
	const chart = plot({document, style: {fontSize: '12px'}, ...layout, ...options});
	chart.setAttribute('role', 'img');
	return element('figure', element('figcaption', caption), legend, chart);
}

/** Users' text, short enough for an axis. */
export function axisLabel(text: string): string {
	const characters = [...printable(text)];
	return characters.length > LABEL_LENGTH ? `${characters.slice(0, LABEL_LENGTH - 1).join('')}…` : characters.join('');
}

/** The layout of a chart with a named row for each label. */
export function labelledRows(labels: readonly string[], rowHeight = 22): PlotOptions {
	const shown = labels.map(axisLabel);
	return {
		height: 54 + rowHeight * labels.length,
		marginTop: 12,
		marginLeft: 20 + 7.5 * Math.max(5, ...shown.map(label => label.length)),
		y: {type: 'band', domain: labels.map((_, row) => row), tickFormat: row => shown[row], tickSize: 0, label: null},
	};
}

const units = [
	['days', 86_400],
	['hours', 3600],
	['minutes', 60],
] as const;

/** The largest unit of which this is a few. */
export function unitFor(seconds: number): readonly [name: string, seconds: number] {
	return units.find(([, size]) => seconds >= 3 * size) ?? ['seconds', 1];
}

/** Dates where the log has them, and else the time on its own clock. */
export function timeAxis(from: number, to: number, calendar?: Calendar) {
	const [unit, size] = unitFor(to - from);
	const place = (time: number) => (calendar ? 1000 * toWall(time, calendar) : time / size);
	const x: PlotOptions['x'] = {
		domain: [place(from), place(to)],
		...(calendar
			? {type: 'utc', label: null}
			: {label: `${unit} from the start`, labelAnchor: 'center', labelArrow: false}),
	};
	return {x, place};
}

/** An axis of amounts, under a chart with `labelledRows`. */
export function amountAxis(label: string, ticks: number): PlotOptions['x'] {
	return {grid: true, ticks, label, labelAnchor: 'center', labelArrow: false};
}
