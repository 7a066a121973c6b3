import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {anonymized} from '../formats/convert/anonymize.js';
import {cutToWindow, recordedEnd} from '../formats/convert/cut.js';
import {lostInSwf} from '../formats/convert/swf.js';
import {loadWhole} from '../formats/load.js';
import {InputError} from '../model/errors.js';
import {quoted} from '../model/text.js';
import {formatCount, plural} from '../model/units.js';
import type {Workload} from '../model/workload.js';
import {inputSpecOf} from './input.js';
import type {Invocation} from './invocation.js';
import {say} from './output.js';
import {outputKind, writeWorkload} from './write-workload.js';

/** When each job leaves: as the log says, or else as a simulation does. */
function endsOf(workload: Workload): (job: number) => number {
	const {site, jobs} = workload;
	let simulated: Float64Array | undefined;
	const simulate = () => {
		const engine = new Engine({...workload, site: site.policy === 'recorded' ? {...site, policy: 'easy'} : site}, true);
		const outcomes = new Outcomes(engine);
		engine.observe(outcomes);
		engine.run();
		return Float64Array.from(jobs.id, (_, job) => outcomes.statusOf(job).end ?? Infinity);
	};
	return job => {
		const end = recordedEnd(jobs, job);
		if (!Number.isNaN(end)) return end;
		simulated ??= simulate();
		return simulated[job];
	};
}

export default async function convert(call: Invocation): Promise<number> {
	const [input, output] = call.args;
	const {anonymize, from, to, cluster = []} = call.flags;
	const kind = outputKind(output);
	if (!kind) throw new InputError(`OUT must end in .yaml, .swf or .replay, with or without .gz: not ${quoted(output)}`);
	const whole = await loadWhole({...inputSpecOf(call), fromStart: true});
	const warnings = [whole.recording?.warning ?? []].flat();
	let workload: Workload = {...whole, recording: undefined, opensAt: undefined};
	const cuts = from !== undefined || to !== undefined;
	if (workload.interventions?.length && (cuts || kind !== 'replay')) {
		warnings.push(`left out ${plural(workload.interventions.length, 'change')} made in the debugger`);
		workload = {...workload, interventions: undefined};
	}
	if (cuts) workload = cutToWindow(workload, endsOf(workload));
	if (anonymize) workload = anonymized(workload);
	await writeWorkload(output, workload, [input, ...cluster]);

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
