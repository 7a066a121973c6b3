import {existsSync} from 'node:fs';
import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {isTimeZone} from '../base/time-zone.js';
import {noteInput} from '../io/file-roles.js';
import {type PolicyName, policyNames} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {type InputSpec, loadWorkload} from '../workload/load.js';
import {parseLoad, parseSlots} from '../workload/settings.js';
import type {Invocation} from './invocation.js';
import {say} from './output.js';

function parsePolicy(text: string): PolicyName {
	const policy = policyNames.find(name => name === text.toLowerCase());
	if (policy) return policy;
	const hint = didYouMean(text, policyNames);
	throw new InputError(`--policy must be one of ${policyNames.join(', ')}, not ${quoted(text)}${hint}`);
}

export function parseTimeZone(text: string): string {
	if (isTimeZone(text)) return text;
	const hint = didYouMean(text, Intl.supportedValuesOf('timeZone'));
	throw new InputError(`--timezone must be a zone such as Europe/Berlin or UTC, not ${quoted(text)}${hint}`);
}

export function inputSpecOf({args: [path], flags}: Invocation): InputSpec {
	if (flags.slots !== undefined && flags.cluster?.length) {
		throw new InputError('--slots and --cluster both describe the machine: give one of them');
	}
	return {
		path,
		format: flags.format,
		columns: flags.columns,
		timeZone: flags.timezone === undefined ? undefined : parseTimeZone(flags.timezone),
		clusters: flags.cluster,
		slots: flags.slots === undefined ? undefined : parseSlots(flags.slots, '--slots'),
		load: flags.load === undefined ? undefined : parseLoad(flags.load, '--load'),
		exactLimits: flags['exact-limits'] || undefined,
		policy: flags.policy === undefined ? undefined : parsePolicy(flags.policy),
		settings: flags.set,
		from: flags.from,
		to: flags.to,
	};
}

/** Before outputs are claimed, so that one which is an input is refused as such, and not with advice to force it. */
export function noteNamedInputs({args, flags: {cluster = []}}: Invocation): void {
	for (const path of [...args.slice(0, 1), ...cluster]) if (path === '-' || existsSync(path)) noteInput(path);
}

/** The workload that a command's first argument and common flags describe. */
export async function loadInput(call: Invocation, more?: InputSpec): Promise<Workload> {
	const workload = await loadWorkload({...inputSpecOf(call), ...more});
	warnOfCut(workload);
	return workload;
}

/** Says so if it is a recording that was cut off. */
export function warnOfCut({recording}: Workload): void {
	if (recording?.warning) say(`xce-sim: warning: ${recording.file}: ${recording.warning}`);
}

/** The debugger's command that goes to where `--at` or `--round` says. */
export function openingOf({flags: {at, round}}: Invocation): string | undefined {
	if (at !== undefined && round !== undefined)
		throw new InputError('--at and --round both say where to open: give one');
	if (round === undefined) return at && `goto ${at}`;
	if (/^\d[\d,]*$/.test(round)) return `goto round ${round}`;
	throw new InputError(`--round must be a whole number, not ${quoted(round)}`);
}
