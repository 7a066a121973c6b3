import {barX, ruleX, ruleY} from '@observablehq/plot';
import {firstDifferenceText, noiseSentences, notable, slurmSteps, unitFormats} from '../analysis/compare/text.js';
import {
	type Change,
	type Comparison,
	type GroupChange,
	type Grouping,
	groupings,
	type Unit,
} from '../analysis/compare/types.js';
import {neverStartedLines} from '../analysis/summary-text.js';
import {formatTime} from '../base/clock.js';
import {formatCount, formatDuration, plural} from '../base/units.js';
import type {Workload} from '../model/workload.js';
import {caveats, trustSection} from './caveats.js';
import {amountAxis, figure, labelledRows, unitFor} from './chart.js';
import {type Content, element, facts, note, type Origin, page, paragraph, section, swatch, table} from './page.js';
import {groupName} from './wording.js';

const names = {base: 'base', other: 'alternative'};
const GROUPS_AT_EACH_END = 6;
const colors = {better: '#2f8f5b', worse: '#d1493f', noise: '#c3c8d0'};

function verdictOf({base, other, isNoise}: Change, unit: Unit = 'seconds'): keyof typeof colors {
	if (isNoise || base === other) return 'noise';
	return other > base === (unit === 'count') ? 'better' : 'worse';
}

function changeCell(change: Change, unit: Unit): Content {
	const {base, other, isNoise} = change;
	const size = unitFormats[unit](Math.abs(other - base)).replace('%', ' points');
	if (!/[1-9]/.test(size)) return element('span.noise', base === other ? 'none' : 'next to none');
	// Less utilization is bad if it comes from idling, and good if from more hosts.
	const tag = unit === 'share' && !isNoise ? 'b' : `span.${verdictOf(change, unit)}`;
	return element(tag, `${other < base ? '−' : '+'}${size}${isNoise ? ' (noise)' : ''}`);
}

function tally(groups: readonly GroupChange[]): string {
	const count = (verdict: string) => formatCount(groups.filter(group => verdictOf(group) === verdict).length);
	return `${count('better')} better off, ${count('worse')} worse off, ${count('noise')} with no clear change`;
}

function lead(comparison: Comparison, changes: string): string {
	const {base, other, figures, firstDifference, sooner, later, groups, repeats} = comparison;
	if (!firstDifference) return `With ${changes}, nothing changes: every job starts when it did.`;
	const [before, after] = [base.meanWait, other.meanWait].map(formatDuration);
	const isNoise = figures.find(({key}) => key === 'meanWait')?.isNoise;
	const movement =
		before === after
			? `stays at ${before}`
			: `${other.meanWait < base.meanWait ? 'falls' : 'rises'} from ${before} to ${after}${isNoise ? ', which is no more than noise' : ''}`;
	const users = groups.user.length > 1 ? ` Users: ${tally(groups.user)}.` : '';
	const doubt = repeats > 0 ? '' : ` ${noiseSentences(comparison)[0]}`;
	const unstarted =
		base.neverStarted === other.neverStarted
			? ''
			: ` The jobs that never start, which no wait counts, go from ${formatCount(base.neverStarted)} to ${formatCount(other.neverStarted)}.`;
	return `With ${changes}, the mean wait ${movement}. ${plural(sooner, 'job starts', 'jobs start')} sooner, and ${formatCount(later)} later.${users}${unstarted}${doubt}`;
}

function groupPart({groups, repeats}: Comparison, grouping: Grouping): Content {
	const all = groups[grouping].filter(({jobs}) => jobs > 0);
	const shown = grouping === 'size' ? all : notable(all, GROUPS_AT_EACH_END);
	if (all.length < 2 || shown.length === 0) return undefined;
	const [unit, size] = unitFor(Math.max(...shown.map(({base, other}) => Math.abs(other - base))));
	const labels = shown.map(({name}) => groupName(grouping, name));
	const bars = shown.map((group, row) => ({
		row,
		change: (group.other - group.base) / size,
		color: colors[verdictOf(group)],
	}));
	const ranges = shown.flatMap(({range}, row) => (range ? {row, low: range[0] / size, high: range[1] / size} : []));
	const options = {
		...labelledRows(labels),
		x: {...amountAxis(`change in mean wait, ${unit}`, 8), nice: true},
		marks: [
			barX(bars, {y: 'row', x: 'change', fill: 'color'}),
			ruleY(ranges, {y: 'row', x1: 'low', x2: 'high'}),
			ruleX([0]),
		],
	};
	const legend = element(
		'div.legend',
		swatch(colors.better, 'waits less'),
		swatch(colors.worse, 'waits longer'),
		repeats > 0 && [swatch(colors.noise, 'noise'), element('span', '— range over all runs')],
	);
	const rows = shown.map((group, row) => [
		labels[row],
		formatCount(group.jobs),
		formatDuration(group.base),
		formatDuration(group.other),
		changeCell(group, 'seconds'),
	]);
	const title = grouping === 'size' ? 'number of tasks' : grouping;
	return [
		figure(`By ${title}: ${tally(all)}`, options, legend),
		table([grouping === 'size' ? 'Tasks' : '', 'Jobs', 'Mean wait, base', 'Mean wait, alternative', 'Change'], rows),
		shown.length < all.length &&
			note(`These ${shown.length} of ${formatCount(all.length)} gain or lose the most time in all.`),
	];
}

/** `changes` are the settings and cluster files that make the other side. */
export function comparePage(
	comparison: Comparison,
	{name, calendar}: Workload,
	changes: readonly string[],
	origin: Origin,
): string {
	const {base, other, record, figures, firstDifference, mostChanged} = comparison;
	const sides = (['base', 'other'] as const).flatMap(side => {
		const {policy, slots, hosts} = comparison[side];
		const machine = `${policy} policy, ${plural(slots, 'slot')} on ${plural(hosts, 'host')}`;
		return [
			[names[side], side === 'base' ? machine : `${machine}, with ${changes.join(', ')}`] as const,
			...neverStartedLines(comparison[side]).map(line => ['', `never started: ${line}`] as const),
		];
	});
	const figureRows = figures.map(change => [
		change.label,
		...[change.record ?? [], change.base, change.other].flat().map(unitFormats[change.unit]),
		changeCell(change, change.unit),
	]);
	const start = (time: number | null) => formatTime(time ?? Infinity, calendar);
	const jobRows = mostChanged.map(({job, user, base, other, delay}) => [
		job,
		user,
		start(base),
		start(other),
		delay !== null && changeCell({base: 0, other: delay}, 'seconds'),
	]);
	return page(
		`Comparison: ${name}`,
		`Two replays of ${plural(base.jobs, 'job')}${record ? ', beside what the log recorded' : ''}`,
		origin,
		element('p.lead', lead(comparison, changes.join(', '))),
		section(
			'Side by side',
			facts(sides),
			table(['', ...(record ? ['Record'] : []), 'Base', 'Alternative', 'Change'], figureRows),
			firstDifference && note(noiseSentences(comparison).join(' ')),
		),
		trustSection(comparison.trust),
		jobRows.length > 0 &&
			section(
				'Who gains and who loses',
				groupings.map(grouping => groupPart(comparison, grouping)),
				element('h3', 'The jobs that move most'),
				table(['Job', 'User', 'Start, base', 'Start, alternative', 'Change in wait'], jobRows, 2),
			),
		firstDifference &&
			section(
				'Where they part',
				paragraph(firstDifferenceText(comparison, names, calendar)),
				firstDifference.command && note('To open the dashboard there: ', element('code', firstDifference.command)),
			),
		comparison.slurm &&
			section(
				'In Slurm',
				slurmSteps(comparison).map(([sentence, lines]) => [
					paragraph(sentence),
					lines.map(line => paragraph(element('code', line))),
				]),
			),
		caveats([base, other]),
	);
}
