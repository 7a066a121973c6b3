import {InputError} from '../base/errors.js';
import {formatCount, plural} from '../base/units.js';
import {onStopSignal} from '../io/stop-signal.js';
import {studyFingerprint} from '../sweep/fingerprint.js';
import {assignmentsOf, type Point, pointsOf} from '../sweep/points.js';
import {makeFolder, Results} from '../sweep/results.js';
import {rowsCsv, rowsTable} from '../sweep/rows-text.js';
import {ArraySweep, scriptFor} from '../sweep/slurm/array.js';
import {sbatchOption} from '../sweep/slurm/client.js';
import {type Study, studyOf} from '../sweep/study.js';
import {Sweep} from '../sweep/sweep.js';
import {ThreadPool, threadsOf} from '../sweep/thread-pool.js';
import {asSimulation, readInput} from '../workload/load.js';
import type {Flags} from './flags.js';
import {inputSpecOf, warnOfCut} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines, say, writeOutput} from './output.js';
import {clearProgress, ProgressBar} from './progress.js';
import {checkPagePath, isPagePath, writePage} from './write-page.js';

/** For checking the points of a job array, on a machine that others use too. */
const LOGIN_NODE_THREADS = 2;

function checkUsage({vary = [], out, json, csv, threads, slurm, sbatch = [], 'dry-run': dryRun}: Flags): void {
	if (vary.length === 0) throw new InputError('say what to vary, as in --vary policy=fcfs,easy');
	if (json && csv) throw new InputError('--json and --csv both say how to print: give one of them');
	if (out === '-') throw new InputError('--out names a folder: the figures are printed in any case');
	if (!slurm && (dryRun || sbatch.length > 0)) {
		throw new InputError(`${dryRun ? '--dry-run' : '--sbatch'} is for a job array: give --slurm too`);
	}
	if (slurm && threads) throw new InputError('--threads is for a sweep on this machine, not for --slurm');
	if (slurm && !dryRun && !out)
		throw new InputError('--slurm needs --out DIR, a folder that the compute nodes see too');
}

/** A file need not describe a machine if every point brings its own, so it is read as for one of them. */
async function readStudy(call: Invocation, first: Point): Promise<Study> {
	const spec = inputSpecOf(call);
	const pool = assignmentsOf(first.filter(([key]) => key === 'slots'));
	const input = await readInput({...spec, settings: [...(spec.settings ?? []), ...pool]});
	warnOfCut(input.workload);
	return studyOf(asSimulation({...input, spec}));
}

/** Results are written whole by this thread, so none is half written when a signal is heard. */
function onInterrupt(sweep: Sweep, advice: () => string): void {
	onStopSignal(signal => {
		clearProgress();
		if (signal !== 'SIGINT') return;
		say(`Stopped with ${formatCount(sweep.done)} of ${plural(sweep.points.length, 'point')} done; ${advice()}.`);
		process.exit(130);
	});
}

async function runHere(sweep: Sweep, pool: ThreadPool): Promise<void> {
	const bar = new ProgressBar(sweep.points.length);
	bar.show(sweep.done);
	const tasks = sweep.missing.map(point => ({kind: 'run' as const, point}));
	await pool
		.run(tasks, (summary, {point}) => {
			sweep.add(point, summary);
			bar.show(sweep.done);
		})
		.finally(clearProgress);
}

async function runOnSlurm(sweep: Sweep, array: ArraySweep, options: readonly string[]): Promise<void> {
	onInterrupt(sweep, () =>
		array.jobs.length > 0
			? `job ${array.jobs.join(', ')} goes on, and the same command gathers its results`
			: 'the same command goes on from here',
	);
	await array.start(options);
	const bar = new ProgressBar(sweep.points.length);
	await array.wait(() => bar.show(sweep.done)).finally(clearProgress);
	for (const line of array.failures()) say(line);
	const {length} = sweep.missing;
	if (length > 0) say(`No result for ${plural(length, 'point')}: the same command submits only what is missing.`);
}

function print({points, rows}: Sweep, {json, csv}: Flags): Promise<void> {
	const keys = points[0].map(([key]) => key);
	if (json) return printJson(rows);
	return csv ? writeOutput('-', [rowsCsv(keys, rows)]) : printLines(rowsTable(keys, rows));
}

async function draw({study, points, rows}: Sweep, path: string, call: Invocation): Promise<void> {
	const {sweepPage} = await import('../report/sweep-page.js');
	const keys = points[0].map(([key]) => key);
	await writePage(path, 'sweep', call, origin => sweepPage(study.workload.name, keys, rows, origin));
}

export default async function sweepCommand(call: Invocation): Promise<number> {
	const {out, report} = call.flags;
	if (isPagePath(out) && report) throw new InputError('with --report, --out names a folder');
	const flags = isPagePath(out) ? {...call.flags, out: undefined, report: out} : call.flags;
	if (flags.report) checkPagePath('--report', flags.report);
	checkUsage(flags);
	const threads = flags.slurm ? Math.min(threadsOf(), LOGIN_NODE_THREADS) : threadsOf(flags.threads);
	const sbatchOptions = (flags.sbatch ?? []).map(sbatchOption);
	const points = pointsOf(flags.vary ?? []);
	const study = await readStudy(call, points[0]);
	const results = flags.out === undefined ? undefined : new Results(flags.out, studyFingerprint(study));
	const sweep = new Sweep(study, points, results);
	onInterrupt(sweep, () => (results ? 'the same command goes on from here' : '--out DIR would have kept them'));
	if (sweep.done > 0) say(`Found ${formatCount(sweep.done)} of ${plural(points.length, 'point')} in ${flags.out}.`);

	const pool = new ThreadPool(study, Math.min(threads, sweep.missing.length));
	try {
		await pool.run(sweep.missing.map(point => ({kind: 'check', point})));
		if (results && sweep.missing.length > 0 && !flags['dry-run']) makeFolder(results.folder);
		if (!flags.slurm) await runHere(sweep, pool);
	} finally {
		await pool.close();
	}
	if (flags['dry-run']) {
		if (sweep.missing.length === 0) return 0;
		if (sbatchOptions.length > 0) say(`sbatch would also be given ${sbatchOptions.join(' ')}`);
		await writeOutput('-', [await scriptFor(sweep.missing, results?.folder ?? '')]);
		return 0;
	}
	if (flags.slurm && results && sweep.missing.length > 0)
		await runOnSlurm(sweep, new ArraySweep(sweep, results, say), sbatchOptions);
	await print(sweep, flags);
	if (flags.report && sweep.missing.length === 0) await draw(sweep, flags.report, call);
	return sweep.missing.length > 0 ? 1 : 0;
}
