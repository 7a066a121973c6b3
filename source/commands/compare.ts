import {compare} from '../analysis/compare/compare.js';
import {measure} from '../analysis/compare/measure.js';
import {rerun, withNoise} from '../analysis/compare/noise.js';
import {figureLines, firstDifferenceText, gainLines} from '../analysis/compare/text.js';
import type {Comparison, Figures} from '../analysis/compare/types.js';
import {neverStartedLines} from '../analysis/summary-text.js';
import {asSimulation, type ReadInput, readInput, withClusters, workloadWith} from '../formats/load.js';
import {parseWholeNumber, takeWorkloadSettings} from '../formats/workload-settings.js';
import {formatTime} from '../model/clock.js';
import {InputError} from '../model/errors.js';
import {countRecordedStarts} from '../model/record.js';
import {plural} from '../model/units.js';
import {finish} from '../model/work.js';
import type {Workload} from '../model/workload.js';
import {inputSpecOf, warnOfCut} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines} from './output.js';
import {clearProgress, ProgressBar} from './progress.js';
import {dashboardCommand} from './shell-command.js';
import {checkPagePath, writePage} from './write-page.js';

const DEFAULT_REPEATS = 5;
const MOST_REPEATS = 100;
const names = {base: 'base', other: 'other'};

/** The log's own schedule, if the base is a simulation of those arrivals on that machine. */
async function recordOf(input: ReadInput, base: Workload): Promise<Figures | undefined> {
	const {from, to, slots, load = 1} = {...input.spec, ...takeWorkloadSettings(input.spec.settings ?? [])};
	const isRecord = base.site.policy === 'recorded' && base.changes.every(({change}) => change.type !== 'CONFIG');
	if (isRecord || base.opensAt || slots !== undefined || load !== 1 || countRecordedStarts(base.jobs) === 0) return;
	return finish(measure(await workloadWith({...input, spec: {from, to, policy: 'recorded'}}))).figures;
}

function comparisonLines(comparison: Comparison, {name, calendar}: Workload, changes: readonly string[]): string[] {
	const {base, other, firstDifference, repeats} = comparison;
	const machine = ({policy, slots, hosts}: Figures) =>
		`${policy}, ${plural(slots, 'slot')} on ${plural(hosts, 'host')}`;
	const period = ({window}: Figures) =>
		window ? `, from ${formatTime(window.from, calendar)} to ${formatTime(window.to, calendar)}` : '';
	const unstarted = (side: 'base' | 'other') =>
		neverStartedLines(comparison[side]).map(line => `Never started in the ${side}, so in no wait: ${line}`);
	const noteLine = (note: string) => {
		const sides = (['base', 'other'] as const).filter(side => comparison[side].notes.includes(note));
		return `Note${sides.length === 1 ? ` on the ${sides[0]}` : ''}: ${note}`;
	};
	const noise =
		repeats > 0
			? `Both sides were rerun ${plural(repeats, 'time')} with submit times shifted by under a minute.\n"noise" marks a change that those runs do not all find in the same direction.`
			: 'Noise was not measured: a small change may be chance.';
	return [
		`${name} · ${plural(base.jobs, 'job')}`,
		`  base   ${machine(base)}${period(base)}`,
		`  other  ${machine(other)}${period(other)}, with ${changes.join(' ')}`,
		'',
		...figureLines(comparison, names),
		...Object.entries(base.skipped).map(([cause, count]) => `Left out ${plural(count, 'job')}: ${cause}`),
		...unstarted('base'),
		...unstarted('other'),
		...[...new Set([...base.notes, ...other.notes])].map(noteLine),
		'',
		...(firstDifference ? [...gainLines(comparison, names), '', ...noise.split('\n'), ''] : []),
		firstDifferenceText(comparison, names, calendar),
		...(firstDifference?.command ? [`  ${firstDifference.command}`] : []),
	];
}

export default async function compareCommand(call: Invocation): Promise<number> {
	const {with: assignments = [], 'with-cluster': clusters = [], json} = call.flags;
	if (assignments.length + clusters.length === 0)
		throw new InputError('say what to compare with, such as --with policy=fcfs or --with-cluster FILE');
	const asked = parseWholeNumber(call.flags.repeat ?? `${DEFAULT_REPEATS}`, '--repeat', 0, MOST_REPEATS);
	const {out} = call.flags;
	if (out !== undefined) checkPagePath('--out', out);
	const input = await readInput(inputSpecOf(call));
	warnOfCut(input.workload);
	const inputs = {base: asSimulation(input), other: asSimulation(await withClusters(input, clusters))};
	const base = await workloadWith(inputs.base);
	const other = await workloadWith(inputs.other, assignments);

	const progress = new ProgressBar(1 + asked);
	progress.show(0);
	const once = compare(finish(measure(base)), finish(measure(other)), await recordOf(input, base));
	const first = once.firstDifference;
	// What a debugger did is tied to its rounds, which shifts would move.
	const repeats = first && !base.opensAt && !base.interventions?.length ? asked : 0;
	const reruns = Array.from({length: repeats}, (_, index) => {
		progress.show(index + 1);
		return finish(rerun(base, other, index + 1));
	});
	clearProgress();

	const command =
		first && dashboardCommand(inputs[first.side].spec, first.side === 'other' ? assignments : [], first.round);
	const comparison = {...withNoise(once, reruns), firstDifference: first && {...first, command: command ?? undefined}};
	await (json ? printJson(comparison) : printLines(comparisonLines(comparison, base, [...clusters, ...assignments])));
	if (out !== undefined) {
		const {comparePage} = await import('../report/compare-page.js');
		await writePage(
			out,
			'compare',
			call,
			origin => comparePage(comparison, base, [...clusters, ...assignments], origin),
			clusters,
		);
	}
	return 0;
}
