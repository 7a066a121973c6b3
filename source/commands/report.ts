import {findingsOf} from '../analysis/findings/findings.js';
import {InputError} from '../base/errors.js';
import {readInput, workloadWith} from '../workload/load.js';
import {inputSpecOf, warnOfCut} from './input.js';
import type {Invocation} from './invocation.js';
import {trustIn} from './trust.js';
import {checkPagePath, writePage} from './write-page.js';

export default async function report(call: Invocation): Promise<number> {
	const {out} = call.flags;
	if (out === undefined) throw new InputError('say where to write the page: --out OUT.html');
	if (out !== '-') checkPagePath('--out', out);
	const input = await readInput(inputSpecOf(call));
	const workload = await workloadWith(input);
	warnOfCut(workload);
	const trust = await trustIn(input);
	const {runPage} = await import('../report/run-page.js');
	await writePage(out, 'report', call, origin => runPage(findingsOf(workload), origin, trust));
	return 0;
}
