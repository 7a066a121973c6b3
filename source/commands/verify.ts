import {verificationLines} from '../analysis/verify/result.js';
import {verify} from '../analysis/verify/verify.js';
import {loadInput} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines} from './output.js';

export default async function verifyCommand(call: Invocation): Promise<number> {
	const workload = await loadInput(call, {fromStart: true});
	const verification = verify(workload, call.flags.strict);
	await (call.flags.json ? printJson(verification) : printLines(verificationLines(workload, verification)));
	return verification.mismatches > 0 ? 1 : 0;
}
