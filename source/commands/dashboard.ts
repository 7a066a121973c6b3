import {basename} from 'node:path';
import {inspect} from 'node:util';
import {InputError} from '../base/errors.js';
import {openDashboard} from '../dashboard/open.js';
import type {Source} from '../dashboard/worker/protocol.js';
import {inputSpecOf, openingOf} from './input.js';
import type {Invocation} from './invocation.js';
import {say} from './output.js';

/** Returns the exit status. */
export async function showDashboard(source: Source, name: string): Promise<number> {
	const fault = await openDashboard(source, name);
	if (!fault) return 0;
	console.error('xce-sim: the dashboard stopped on a fault of its own. Please report it, with what follows.');
	console.error(
		`To reproduce it, open the same input with the same flags, and type :goto round ${fault.round}, then c.`,
	);
	for (const line of inspect(fault.error).split('\n')) say(line);
	return 1;
}

export default async function dashboard(call: Invocation): Promise<number> {
	if (!process.stdin.isTTY || !process.stdout.isTTY) {
		throw new InputError('the dashboard needs a terminal; without one, use xce-sim run or xce-sim repl');
	}
	const spec = inputSpecOf(call);
	return showDashboard({...spec, opening: openingOf(call)}, basename(spec.path ?? 'demo'));
}
