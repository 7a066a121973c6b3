import {InputError} from '../base/errors.js';
import {formatCount, plural} from '../base/units.js';
import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {lostInSwf} from '../formats/swf/write.js';
import {endings} from '../model/jobs.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {anonymized} from '../workload/convert/anonymize.js';
import {cutToWindow, recordedEnd} from '../workload/convert/cut.js';
import {asChosen, fitToPolicy} from '../workload/fit-to-policy.js';
import {readInput, wholeWorkload} from '../workload/load.js';
import {inputSpecOf, noteNamedInputs} from './input.js';
import type {Invocation} from './invocation.js';
import {say} from './output.js';
import {claimWorkloadOutput, writeWorkload} from './write-workload.js';

/** Plays it to its end. Returns what became of each job, and the jobs and hosts that there were by then. */
function played(workload: Workload) {
	const engine = new Engine(workload, true);
	const outcomes = new Outcomes(engine);
	engine.observe(outcomes);
	engine.run();
	return {outcomes, jobs: engine.state.jobs, hosts: engine.state.site.hosts};
}

/** When each job leaves: as the log says, or else as a simulation does. */
function endsOf(workload: Workload): (job: number) => number {
	const {site, jobs} = workload;
	let simulated: Outcomes | undefined;
	return job => {
		const end = recordedEnd(jobs, job);
		if (!Number.isNaN(end)) return end;
		simulated ??= played({...workload, site: followsRecord(site) ? {...site, policy: 'easy'} : site}).outcomes;
		return simulated.statusOf(job).end ?? Infinity;
	};
}

/** With the schedule that `run` gives it in place of its record, since SWF holds a schedule and no policy. */
function scheduled(workload: Workload): Workload {
	const {site, changes, interventions} = workload;
	if (followsRecord(site) && changes.length === 0 && !interventions?.length) return workload;
	const fitted = fitToPolicy(workload);
	const {outcomes, jobs, hosts} = played(fitted);
	const [recordedStart, recordedTasks] = [jobs.recordedStart.slice(), jobs.recordedTasks.slice()];
	const [runtime, ending] = [jobs.runtime.slice(), jobs.ending.slice()];
	for (let job = 0; job < jobs.count; job++) {
		const {state, attempt} = outcomes.statusOf(job);
		recordedStart[job] = attempt?.start ?? Number.NaN;
		recordedTasks[job] = attempt?.placement.tasks ?? 0;
		// A kill shortens a run; time spent suspended is no part of it.
		if (attempt?.end !== undefined) runtime[job] = Math.min(runtime[job], attempt.end - attempt.start);
		if (state && state !== 'PEND' && state !== 'RUN') ending[job] = endings.indexOf(state);
	}
	const chosen = asChosen(fitted);
	return {...chosen, site: {...chosen.site, hosts}, jobs: {...jobs, recordedStart, recordedTasks, runtime, ending}};
}

export default async function convert(call: Invocation): Promise<number> {
	const [input, output] = call.args;
	const {anonymize, from, to} = call.flags;
	noteNamedInputs(call);
	const kind = claimWorkloadOutput(output, ['yaml', 'swf', 'replay']);
	const loaded = await wholeWorkload(await readInput({...inputSpecOf(call), fromStart: true}));
	const warnings = [loaded.recording?.warning ?? []].flat();
	const cuts = from !== undefined || to !== undefined;
	if (loaded.interventions?.length && (cuts || kind === 'yaml')) {
		const changes = `${plural(loaded.interventions.length, 'change')} made in the debugger`;
		throw new InputError(`this would lose ${changes}: write a .replay or a .swf, without --from or --to`, {
			file: input,
		});
	}
	let workload: Workload = {...loaded, recording: undefined, opensAt: undefined};
	if (kind === 'swf') workload = scheduled(workload);
	const whole = workload;
	if (cuts) workload = cutToWindow(workload, endsOf(workload));
	if (anonymize) workload = anonymized(workload);
	await writeWorkload(output, workload);

	const lost = kind === 'swf' ? lostInSwf(workload) : [];
	if (lost.length > 0) warnings.push(`SWF cannot hold ${lost.join('; ')}. A .yaml or a .replay can.`);
	for (const [cause, count] of Object.entries(whole.skipped))
		warnings.push(`skipped ${plural(count, 'job')}: ${cause}`);
	for (const warning of warnings) say(`xce-sim: warning: ${warning}`);
	const share = cuts
		? `${formatCount(workload.jobs.count)} of ${plural(whole.jobs.count, 'job')}`
		: plural(whole.jobs.count, 'job');
	say(`Wrote ${share} to ${output}.`);
	return 0;
}
