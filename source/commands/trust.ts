import {guidedWorkload} from '../analysis/verify/log/guided-workload.js';
import type {Trust} from '../analysis/verify/log/result.js';
import {stepTest} from '../analysis/verify/log/step-test.js';
import {trustText} from '../analysis/verify/log/text.js';
import {countRecordedStarts} from '../model/record.js';
import {followsRecord} from '../model/site.js';
import {departureOf, type ReadInput, wholeWorkload} from '../workload/load.js';
import {parseSettings} from '../workload/settings.js';

/** A simulation of a large log holds hundreds of times as many rounds. */
const MOST_INSTANTS = 1000;

/** How well the input's policy makes its log's own starts. Undefined unless it simulates a log on that log's machine. */
export async function trustIn(input: ReadInput): Promise<Trust | undefined> {
	const {jobs, opensAt, interventions} = input.workload;
	if (opensAt || interventions || countRecordedStarts(jobs) === 0) return undefined;
	const {slots} = {...input.spec, ...parseSettings(input.spec.settings)};
	if (departureOf(input, {slots, assignments: []})) return undefined;
	const {site} = await wholeWorkload(input);
	if (followsRecord(site)) return undefined;
	// The real starts are those of the real arrivals and limits.
	const asLogged = {...input, spec: {...input.spec, policy: input.spec.policy ?? site.policy}};
	const workload = guidedWorkload(await wholeWorkload(asLogged, ['load=1', 'exactLimits=false']));
	const fidelity = stepTest(workload, MOST_INSTANTS);
	if (fidelity.starts === 0) return undefined;
	const {policy, starts, matched, sameHosts, early, startsInLog} = fidelity;
	return {policy, starts, matched, sameHosts, early, startsInLog, text: trustText(fidelity, workload)};
}
