import {shellWord} from '../base/text.js';
import type {InputSpec} from '../workload/load.js';
import type {Invocation} from './invocation.js';

type Given = string | number | boolean | readonly string[] | undefined;

function optionWords([name, given]: [string, Given]): string[] {
	if (typeof given === 'boolean') return given ? [`--${name}`] : [];
	const values = [given ?? []].flat().map(String);
	return values.flatMap(value => (value.startsWith('-') ? `--${name}=${value}` : [`--${name}`, value]));
}

function shellCommand(name: string, paths: readonly string[], options: Record<string, Given>): string {
	const files = paths.map(path => path.replace(/^-(?=.)/, './-'));
	return ['xce-sim', name, ...files, ...Object.entries(options).flatMap(optionWords)].map(shellWord).join(' ');
}

/** What opens the dashboard on an input, with more assignments, just after a round or at a time. */
export function dashboardCommand(spec: InputSpec, assignments: readonly string[], place: number | string): string {
	const {path, format, columns, timeZone, clusters, slots, policy, load, from, to, exactLimits, settings = []} = spec;
	const input = {format, columns, timezone: timeZone, cluster: clusters, slots, policy, load, from, to};
	const opening = typeof place === 'number' ? {round: place} : {at: place};
	const options = {'exact-limits': exactLimits, ...input, set: [...settings, ...assignments], ...opening};
	return shellCommand('dashboard', path === undefined ? [] : [path], options);
}

/** What made a page. Without `--out`, so that a page is the same wherever it is written. */
export function pageCommand(name: string, {args, flags}: Invocation): string {
	return shellCommand(name, args, {...flags, out: undefined, report: undefined, force: undefined});
}
