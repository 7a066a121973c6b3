import {type Calendar, formatTime} from '../../base/clock.js';
import {tableLines} from '../../base/table.js';
import {printable} from '../../base/text.js';
import {formatCount, formatDuration, formatShare, plural} from '../../base/units.js';
import {type Change, type Comparison, type GroupChange, type Grouping, groupings, type Unit} from './types.js';

/** What the two sides are called. */
export type SideNames = Readonly<Record<'base' | 'other', string>>;

const GROUPS_AT_EACH_END = 5;

export const unitFormats: Record<Unit, (value: number) => string> = {
	count: formatCount,
	seconds: formatDuration,
	ratio: value => value.toFixed(2),
	share: formatShare,
	slotSeconds: value => `${formatCount(Number((value / 3600).toFixed(1)))} slot-hours`,
};

function signed(difference: number, unit: Unit): string {
	const size = unitFormats[unit](Math.abs(difference)).replace('%', ' points');
	return /[1-9]/.test(size) ? `${difference < 0 ? '-' : '+'}${size}` : '0';
}

function changeText({base, other}: Change, unit: Unit): string {
	if (base === other) return 'none';
	const text = signed(other - base, unit);
	if (text === '0') return 'next to none';
	const percent = Math.round((100 * Math.abs(other - base)) / base);
	return unit === 'share' || percent === 0 || percent > 999 ? text : `${text} (${percent}%)`;
}

/** An end that rounds to zero keeps its side, since that decides whether the range is noise. */
function rangeEnd(end: number, unit: Unit): string {
	const text = signed(end, unit);
	return text === '0' && end !== 0 ? `just ${end < 0 ? 'under' : 'over'} 0` : text;
}

function noiseCells({base, other, range, isNoise}: Change, unit: Unit): string[] {
	if (!range || signed(other - base, unit) === '0') return [];
	const [low, high] = range.map(end => rangeEnd(end, unit));
	const ends = `${low.replace(/ (points|slot-hours)$/, '')} to ${high}`;
	return [isNoise ? 'noise' : '', low === high ? low : ends];
}

const noiseHeads = ({repeats}: Comparison) => (repeats > 0 ? ['', 'OVER ALL RUNS'] : []);
const headsOf = ({base, other}: SideNames) => [base.toUpperCase(), other.toUpperCase()];

export function figureLines(comparison: Comparison, names: SideNames): string[] {
	const rows = comparison.figures
		.filter(({key, base, other, record}) => key !== 'workLost' || base || other || record)
		.map(figure => {
			const {label, unit, record, base, other} = figure;
			const values = [record ?? [], base, other].flat().map(unitFormats[unit]);
			return [label, ...values, changeText(figure, unit), ...noiseCells(figure, unit)];
		});
	const record = comparison.record ? ['RECORD'] : [];
	return tableLines([['', ...record, ...headsOf(names), 'CHANGE', ...noiseHeads(comparison)], ...rows]);
}

/** Of many groups, those at both ends; what is more than noise comes before what is not. */
export function notable(groups: readonly GroupChange[], atEachEnd: number): readonly GroupChange[] {
	if (groups.length <= 2 * atEachEnd) return groups;
	const first = (ordered: GroupChange[]) =>
		ordered.sort((a, b) => Number(!!a.isNoise) - Number(!!b.isNoise)).slice(0, atEachEnd);
	const shown = new Set([
		...first(groups.filter(({base, other}) => other < base)),
		...first(groups.filter(({base, other}) => other > base).reverse()),
	]);
	return groups.filter(group => shown.has(group));
}

function groupLines(comparison: Comparison, grouping: Grouping, names: SideNames): string[] {
	const groups = comparison.groups[grouping];
	if (groups.length < 2) return [];
	const shown = grouping === 'size' ? groups : notable(groups, GROUPS_AT_EACH_END);
	const clear = groups.filter(({isNoise}) => !isNoise);
	const gain = clear.filter(({base, other}) => other < base).length;
	const lose = clear.filter(({base, other}) => other > base).length;
	const rest = `${formatCount(groups.length - gain - lose)} ${comparison.repeats > 0 ? 'within noise' : 'unchanged'}`;
	const most = shown.length < groups.length ? '. The greatest in total time waited:' : '';
	const rows = shown.map(group => [
		group.name || '-',
		formatCount(group.jobs),
		...(group.jobs > 0 ? [group.base, group.other].map(formatDuration) : ['-', '-']),
		changeText(group, 'seconds'),
		...noiseCells(group, 'seconds'),
	]);
	const head = grouping === 'size' ? 'TASKS' : grouping.toUpperCase();
	return [
		'',
		`Mean wait by ${grouping}: ${formatCount(gain)} better off, ${formatCount(lose)} worse off, ${rest}${most}`,
		...tableLines([[head, 'JOBS', ...headsOf(names), 'CHANGE', ...noiseHeads(comparison)], ...rows]),
	];
}

export function noiseSentences({repeats}: Comparison): string[] {
	if (repeats === 0) return ['Noise was not measured, so any of these changes may be chance.'];
	return [
		`Both sides were rerun ${plural(repeats, 'time')} with submit times shifted by under a minute.`,
		'"noise" marks a change that those runs do not all find in the same direction, or find to be under a second.',
	];
}

/** Who gains and who loses. */
export function gainLines(comparison: Comparison, names: SideNames): string[] {
	const {sooner, later} = comparison;
	if (sooner + later === 0) return ['No job waits for another length of time.'];
	return [
		`${plural(sooner, 'job waits', 'jobs wait')} less, and ${formatCount(later)} longer.`,
		...groupings.flatMap(grouping => groupLines(comparison, grouping, names)),
	];
}

/** Each sentence, and the lines to copy that it introduces. */
export function slurmSteps({slurm}: Comparison): [sentence: string, lines: readonly string[]][] {
	if (!slurm) return [];
	const {conf, partitions, commands, partial, leftOut} = slurm;
	const unknown = partial.length > 0 ? `, keeping any other items of ${partial.join(' and ')}` : '';
	const steps: ReturnType<typeof slurmSteps> = [
		[`To make the change, set in slurm.conf${unknown}:`, conf],
		["To make the change, set on each partition's line of slurm.conf:", partitions],
		['To make the change in the accounting database:', commands],
		['Those lines leave out:', leftOut.map(printable)],
	];
	return steps.filter(([, lines]) => lines.length > 0);
}

export function jobLines({mostChanged}: Comparison, names: SideNames, calendar?: Calendar): string[] {
	if (mostChanged.length === 0) return [];
	const start = (time: number | null) => formatTime(time ?? Infinity, calendar);
	const rows = mostChanged.map(({job, user, base, other, delay}) => [
		job,
		user,
		start(base),
		start(other),
		delay === null ? '' : `${formatDuration(Math.abs(delay))} ${delay < 0 ? 'sooner' : 'later'}`,
	]);
	return ['', ...tableLines([['JOB', 'USER', ...headsOf(names), 'CHANGE'], ...rows])];
}

export function firstDifferenceText({firstDifference}: Comparison, names: SideNames, calendar?: Calendar): string {
	if (!firstDifference) return 'No decision differs: every job starts at the same time, with the same number of tasks.';
	const {time, round, job, user, side, what} = firstDifference;
	const opposite = side === 'base' ? 'other' : 'base';
	const then = firstDifference[opposite];
	const contrast =
		what === 'tasks'
			? 'gives it another number of tasks'
			: then === null
				? 'never does'
				: `does ${formatDuration(then - time)} later`;
	const start = `the ${names[side]} starts job ${job}${user && ` (user ${user})`}`;
	return `First difference, in round ${formatCount(round)} at ${formatTime(time, calendar)}: ${start}; the ${names[opposite]} ${contrast}.`;
}
