import {memo} from 'react';
import {formatAmount, formatCount, isSized} from '../../base/units.js';
import type {HostsView, ResourceTotal} from '../../debugger/views/hosts.js';
import {bar, chart, percent} from '../draw/charts.js';
import {fit, inRows, type Line, spaces, targetAt, widthOf} from '../draw/line.js';
import {inside, Pane, type PaneProps} from '../draw/pane.js';
import type {Area} from '../draw/rows.js';
import type {Tone} from '../draw/theme.js';
import type {Point} from '../input/mouse.js';
import {hostMap} from './host-map.js';

/** With fewer cells, 40% and 90% would look the same. */
const NARROWEST_GAUGE = 4;

/** A gauge for each resource, in at most `height` rows; side by side when there are more. */
function totalLines(totals: readonly ResourceTotal[], width: number, height: number): Line[] {
	const across = Math.min(Math.ceil(totals.length / height), Math.max(1, Math.floor((width + 2) / 16)));
	const shown = totals.slice(0, across * height);
	const each = Math.floor((width + 2) / across) - 2;
	const nameWidth = Math.min(each >> 1, Math.max(5, ...shown.map(({name}) => widthOf(name))));
	const amountWidth = Math.max(
		...shown.map(({name, total}) => 2 * Math.max(formatAmount(name, total).length, isSized(name) ? 6 : 0) + 2),
	);
	const room = each - nameWidth - 6;
	const countWidth = room - amountWidth >= 8 ? amountWidth : 0;
	const gauges = shown.map(({name, used, total}): Line => {
		const share = total > 0 ? used / total : 0;
		return [
			[`${fit(name, nameWidth)} `],
			...(room >= NARROWEST_GAUGE ? bar(share, room - countWidth, 'accent') : ([[spaces(room)]] satisfies Line)),
			[fit(percent(share), 5, 'right'), 'strong'],
			[`${fit(`${formatAmount(name, used)}/${formatAmount(name, total)}`, countWidth, 'right')}  `, 'faint'],
		];
	});
	return inRows(gauges, across);
}

/** Utilization and queue length over the time played, in `height` rows. */
function historyLines({utilization, queueLength}: HostsView, width: number, height: number): Line[] {
	const peak = Math.max(0, ...queueLength);
	const scale = formatCount(Math.ceil(peak));
	if (height < 4) {
		const scaleWidth = Math.max(4, scale.length) + 1;
		const spark = (name: string, values: readonly number[], top: number, label: string, tone: Tone): Line => [
			[fit(name, 6)],
			[chart(values, top, width - 6 - scaleWidth, 1)[0], tone],
			[fit(label, scaleWidth, 'right')],
		];
		return [
			spark('busy', utilization, 1, percent(utilization.at(-1) ?? 0), 'cool'),
			spark('queue', queueLength, peak, formatCount(queueLength.at(-1) ?? 0), 'special'),
		];
	}
	const half = (width - 2) >> 1;
	const queue = chart(queueLength, peak, half, height - 1);
	return [
		[['busy'], [fit(' 0–100%', half - 2), 'faint'], ['queue'], [peak > 0 ? ` 0–${scale}` : '', 'faint']],
		...chart(utilization, 1, half, height - 1).map(
			(row, index): Line => [[row, 'cool'], ['  '], [queue[index], 'special']],
		),
	];
}

function hostsLines(view: HostsView, width: number, height: number): Line[] {
	const gap: Line[] = height >= 16 ? [[]] : [];
	const totals = totalLines(view.totals, width, height >= 28 ? 6 : width >= 70 || height < 9 ? 2 : 3);
	const room = height - totals.length - 2 * gap.length;
	const map = hostMap(view, width, Math.max(1, room - (height >= 20 ? 4 : 2)));
	const history = historyLines(view, width, Math.min(room - map.length, 14));
	const slack = Array.from({length: Math.max(0, room - map.length - history.length)}, (): Line => []);
	return [...totals, ...gap, ...map, ...gap, ...slack, ...history];
}

/** The host at a point inside the pane. */
export function hostAt(view: HostsView, area: Area, {column, row}: Point): number | undefined {
	const {width, height} = inside(area);
	const target = targetAt(hostsLines(view, width, height)[row] ?? [], column);
	return typeof target === 'number' ? target : undefined;
}

export const HostsPane = memo(({view, ...pane}: PaneProps & {view: HostsView}) => {
	const {width, height} = inside(pane.area);
	const detail = `${formatCount(view.slots.length)} · ${formatCount(view.running)} running${view.suspended > 0 ? ` · ${formatCount(view.suspended)} suspended` : ''}`;
	return <Pane {...pane} title="Hosts" detail={detail} lines={hostsLines(view, width, height)} />;
});
