import {guidedWorkload} from '../analysis/verify/log/guided-workload.js';
import {stepTest} from '../analysis/verify/log/step-test.js';
import {fidelityLines} from '../analysis/verify/log/text.js';
import {verificationLines} from '../analysis/verify/result.js';
import {verify} from '../analysis/verify/verify.js';
import {formatTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {assignmentOf} from '../formats/scenario/assignment.js';
import {countRecordedStarts} from '../model/record.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {
	asSimulation,
	type InputSpec,
	type ReadInput,
	readInput,
	wholeWorkload,
	workloadWith,
} from '../workload/load.js';
import {parseSettings} from '../workload/settings.js';
import {inputSpecOf, warnOfCut} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines} from './output.js';
import {dashboardCommand} from './shell-command.js';

async function verifyRecording(input: ReadInput, {flags}: Invocation): Promise<number> {
	const workload = await workloadWith(input);
	warnOfCut(workload);
	const verification = verify(workload, flags.strict);
	await (flags.json ? printJson(verification) : printLines(verificationLines(workload, verification)));
	return verification.mismatches > 0 ? 1 : 0;
}

/** A log is followed until its window opens, so the policy takes over just where it missed. */
function commandAt(time: number, spec: InputSpec, {calendar}: Workload): string {
	const from = formatTime(time, calendar);
	const settings = spec.settings?.filter(text => assignmentOf(text).path !== 'from');
	return dashboardCommand({...spec, settings, from}, [], from);
}

async function verifyLog(given: ReadInput, {flags}: Invocation): Promise<number> {
	const refuse = (problem: string) => new InputError(problem, {file: given.workload.name});
	if (countRecordedStarts(given.workload.jobs) === 0)
		throw refuse('neither a log with start times nor a recording: make one with xce-sim run FILE --record OUT.replay');
	if (flags.strict) throw refuse('--strict is for a recording, since a log has no reasons to compare');
	if (({...given.spec, ...parseSettings(given.spec.settings)}.load ?? 1) !== 1)
		throw refuse("at another load the log's starts would not be those of its jobs");
	const input = asSimulation(given);
	const whole = await wholeWorkload(input);
	if (followsRecord(whole.site)) throw refuse('the recorded policy decides nothing to verify; try --policy easy');
	const isFallback = input !== given && whole.site.policy !== 'site';
	const fallback = `No scheduler is described, so ${whole.site.policy} is tested. Give --cluster or --policy for another.`;
	const workload = guidedWorkload({...whole, notes: [...(isFallback ? [fallback] : []), ...whole.notes]});
	const found = stepTest(workload);
	if (found.starts === 0) throw refuse('no job started in that period, so there is nothing to verify');
	const miss = found.firstMiss;
	const fidelity = {...found, firstMiss: miss && {...miss, command: commandAt(miss.time, input.spec, workload)}};
	const {notes, skipped} = workload;
	await (flags.json ? printJson({...fidelity, skipped, notes}) : printLines(fidelityLines(fidelity, workload)));
	return 0;
}

export default async function verifyCommand(call: Invocation): Promise<number> {
	const input = await readInput({...inputSpecOf(call), fromStart: true});
	return (input.workload.recording ? verifyRecording : verifyLog)(input, call);
}
