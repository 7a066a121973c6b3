import {compare} from '../analysis/compare/compare.js';
import {measure} from '../analysis/compare/measure.js';
import {rerun, rerunsNeeded, withNoise} from '../analysis/compare/noise.js';
import {figureLines, firstDifferenceText, gainLines, noiseSentences, slurmSteps} from '../analysis/compare/text.js';
import type {Comparison, Figures} from '../analysis/compare/types.js';
import {neverStartedLines} from '../analysis/summary-text.js';
import {formatTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {plural} from '../base/units.js';
import {finish} from '../base/work.js';
import {slurmLinesFor} from '../formats/slurm/words/lines.js';
import {comparePositions} from '../model/events.js';
import {slotsOf} from '../model/pool.js';
import {countRecordedStarts} from '../model/record.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {studyOf} from '../sweep/study.js';
import {ThreadPool, threadsOf} from '../sweep/thread-pool.js';
import {asChosen} from '../workload/fit-to-policy.js';
import {asSimulation, departureOf, type ReadInput, readInput, withSettings, workloadWith} from '../workload/load.js';
import {parseSettings, parseWholeNumber} from '../workload/settings.js';
import {inputSpecOf, warnOfCut} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines} from './output.js';
import {clearProgress, ProgressBar} from './progress.js';
import {dashboardCommand} from './shell-command.js';
import {trustIn} from './trust.js';
import {checkPagePath, writePage} from './write-page.js';

const MOST_REPEATS = 100;
/** Reruns that would take less in all are over before threads have started and warmed up. */
const THREADS_PAY_MILLISECONDS = 3000;
const names = {base: 'base', other: 'other'};

/** The log's own schedule, if the base is a simulation of those arrivals on that machine. */
async function recordOf(input: ReadInput, base: Workload): Promise<Figures | undefined> {
	const {from, to, slots, load = 1} = {...input.spec, ...parseSettings(input.spec.settings)};
	const isRecord = followsRecord(base.site) && base.changes.every(({change}) => change.type !== 'CONFIG');
	if (isRecord || base.opensAt || slots !== undefined || load !== 1 || countRecordedStarts(base.jobs) === 0) return;
	if (departureOf(input, {assignments: []})) return;
	return finish(measure(await workloadWith({...input, spec: {from, to, policy: 'recorded'}}))).figures;
}

function comparisonLines(comparison: Comparison, {name, calendar}: Workload, changes: readonly string[]): string[] {
	const {base, other, firstDifference} = comparison;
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
	return [
		`${name} · ${plural(base.jobs, 'job')}`,
		`  base   ${machine(base)}${period(base)}`,
		`  other  ${machine(other)}${period(other)}, with ${changes.join(' ')}`,
		'',
		...figureLines(comparison, names),
		...(comparison.trust ? [`How far to trust it: ${comparison.trust.text}`] : []),
		...Object.entries(base.skipped).map(([cause, count]) => `Left out ${plural(count, 'job')}: ${cause}`),
		...unstarted('base'),
		...unstarted('other'),
		...[...new Set([...base.notes, ...other.notes])].map(noteLine),
		'',
		...(firstDifference ? [...gainLines(comparison, names), '', ...noiseSentences(comparison), ''] : []),
		firstDifferenceText(comparison, names, calendar),
		...(firstDifference?.command ? [`  ${firstDifference.command}`] : []),
		...slurmSteps(comparison).flatMap(([sentence, lines]) => ['', sentence, ...lines.map(line => `  ${line}`)]),
	];
}

/** Another side drops the changes that a snapshot has still to come, so the base must too. */
function withoutFuture(input: ReadInput): ReadInput {
	const {opensAt, interventions} = input.workload;
	const past = opensAt && interventions?.filter(made => comparePositions(made, opensAt) < 0);
	return past ? {...input, workload: {...input.workload, interventions: past}} : input;
}

/** A pool has no hosts to fragment and no requests to meet. That is not to pass for the effect of its size. */
async function pooledLike(other: ReadInput, base: ReadInput): Promise<ReadInput> {
	const slotsIn = ({spec}: ReadInput) => parseSettings(spec.settings).slots ?? spec.slots;
	if (slotsIn(other) === undefined || slotsIn(base) !== undefined) return base;
	const {hosts} = (await workloadWith(base)).site;
	return withSettings(base, [`slots=${slotsOf(hosts)}`]);
}

/** In no order. `milliseconds` is how long the first run took. */
async function rerunsOf(
	inputs: readonly ReadInput[],
	[base, other]: readonly Workload[],
	count: number,
	milliseconds: number,
	mostThreads: number,
): Promise<Comparison[]> {
	const seeds = Array.from({length: count}, (_, index) => index + 1);
	const reruns: (Comparison | undefined)[] = [];
	const progress = new ProgressBar(count);
	const add = (again?: Comparison) => progress.show(reruns.push(again));
	const threads = Math.min(mostThreads, count);
	progress.show(0);
	if (threads < 2 || count * milliseconds < THREADS_PAY_MILLISECONDS) {
		for (const seed of seeds) add(finish(rerun(base, other, seed)));
	} else {
		const sides = inputs.map(({spec, files}) => ({spec, files}));
		const pool = new ThreadPool(studyOf(inputs[0]), threads);
		const tasks = seeds.map(seed => ({kind: 'rerun' as const, sides, seed}));
		await pool.run(tasks, add).finally(() => pool.close());
	}
	clearProgress();
	return reruns.filter(again => again !== undefined);
}

export default async function compareCommand(call: Invocation): Promise<number> {
	const {with: assignments = [], 'with-cluster': clusters = [], json, repeat} = call.flags;
	if (assignments.length + clusters.length === 0)
		throw new InputError('say what to compare with, such as --with policy=fcfs or --with-cluster FILE');
	const asked = repeat === undefined ? undefined : parseWholeNumber(repeat, '--repeat', 0, MOST_REPEATS);
	const threads = threadsOf(call.flags.threads);
	const {out} = call.flags;
	if (out !== undefined) checkPagePath('--out', out);
	const input = withoutFuture(await readInput(inputSpecOf(call)));
	warnOfCut(input.workload);
	const changed = asSimulation(await withSettings(input, [...clusters.map(path => `cluster=${path}`), ...assignments]));
	const inputs = {base: await pooledLike(changed, asSimulation(input)), other: changed};
	const [base, other] = [await workloadWith(inputs.base), await workloadWith(inputs.other)];

	const record = await recordOf(input, base);
	const began = performance.now();
	const once = compare(finish(measure(base)), finish(measure(other)), record);
	const first = once.firstDifference;
	const count = first ? (asked ?? rerunsNeeded(once)) : 0;
	const reruns = await rerunsOf([inputs.base, inputs.other], [base, other], count, performance.now() - began, threads);

	const command = first && dashboardCommand(inputs[first.side].spec, [], first.round);
	const trust = await trustIn(inputs.base);
	const comparison = {
		...withNoise(once, reruns),
		trust,
		// Another cluster file is itself the change.
		slurm:
			changed.files === input.files
				? slurmLinesFor(asChosen(base).site, assignments, input.texts, input.spec.settings)
				: undefined,
		firstDifference: first && {...first, command: command ?? undefined},
	};
	const changes = [...clusters, ...assignments];
	await (json ? printJson(comparison) : printLines(comparisonLines(comparison, base, changes)));
	if (out !== undefined) {
		const {comparePage} = await import('../report/compare-page.js');
		await writePage(out, 'compare', call, origin => comparePage(comparison, base, changes, origin), clusters);
	}
	return 0;
}
