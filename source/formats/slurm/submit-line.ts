import {parseSize} from '../../base/units.js';
import type {Needs} from '../accounting/job-record.js';
import {parseCount, parseGres, parseLicences} from './values.js';

/** What only the command that submitted a job tells. */
export interface Submission {
	readonly command: string;
	readonly depends?: string;
	readonly exclusive: boolean;
	readonly minHosts?: number;
	readonly maxHosts?: number;
	/** Whether it leaves the number of tasks to follow the number of hosts. */
	readonly hasTaskPerHost: boolean;
	readonly throttle?: number;
	readonly cpusPerTask?: number;
	readonly tasksPerHost?: number;
	/** The host lists of `--nodelist` and `--exclude`. */
	readonly wantedHosts?: string;
	readonly excludedHosts?: string;
	/** Accounting leaves out GRES and licences unless it is told to track them, and gives memory only in all. */
	readonly needs: Needs;
	readonly gpusPerTask: Readonly<Record<string, number>>;
	/** The same for submissions whose `needs` and `gpusPerTask` are; empty if they have none. */
	readonly needsKey: string;
}

const longNames: Readonly<Record<string, string>> = {
	d: 'dependency',
	N: 'nodes',
	n: 'ntasks',
	a: 'array',
	w: 'nodelist',
	x: 'exclude',
	c: 'cpus-per-task',
	G: 'gpus',
	L: 'licenses',
};
const switches =
	/^(?:-[EHIKOQVWXZhklsuv]+|--(?:exclusive|parsable|(?:no-)?requeue|hold|wait|quiet|verbose|contiguous|overcommit|oversubscribe|no-kill|pty|label|unbuffered|spread-job|use-min-nodes|test-only|x11|nice|get-user-env))$/;

/** The options before the script. Quotes are gone, so a value with spaces ends them, unless `--wrap` is to come. */
function optionsOf(command: string): Map<string, string> {
	const [before, wrapped] = command.split(/\s--wrap\b/, 2);
	const words = before.split(/\s+/);
	const options = new Map<string, string>();
	for (let at = 1; at < words.length; at++) {
		const [, long, assigned, short, attached] = /^--([\w-]+)(?:=(.*))?$|^-(\w)(.+)?$/.exec(words[at]) ?? [];
		const name = long ?? longNames[short] ?? short;
		if (!name && wrapped === undefined) break;
		if (name) options.set(name, assigned ?? attached ?? (switches.test(words[at]) ? '' : (words[++at] ?? '')));
	}
	return options;
}

const needsOptions = ['gres', 'gpus-per-node', 'gpus', 'gpus-per-task', 'licenses', 'mem'];

/** `2` or `a100:2,v100:1`. */
const parseGpus = (text: string) => parseGres(text.replace(/[^,]+/g, 'gpu:$&'));

export function parseSubmitLine(command: string): Submission {
	const options = optionsOf(command);
	const [, least, most = least] = /^([1-9]\d{0,5})(?:-([1-9]\d{0,5}))?$/.exec(options.get('nodes') ?? '') ?? [];
	const throttle = /%(\d{1,9})$/.exec(options.get('array') ?? '')?.[1];
	const needsTexts = needsOptions.map(name => options.get(name) ?? '');
	const [gres, gpusPerHost, gpus, gpusPerTask, licences, memory] = needsTexts;
	const megabytes = parseSize(memory);
	return {
		command,
		depends: options.get('dependency') || undefined,
		// `--exclusive=user` still shares hosts among the user's own jobs.
		exclusive: options.get('exclusive') === '',
		minHosts: least ? Number(least) : undefined,
		maxHosts: most ? Number(most) : undefined,
		hasTaskPerHost: !options.has('ntasks'),
		throttle: throttle ? Number(throttle) : undefined,
		cpusPerTask: parseCount(options.get('cpus-per-task') ?? ''),
		tasksPerHost: parseCount(options.get('ntasks-per-node') ?? options.get('tasks-per-node') ?? ''),
		wantedHosts: options.get('nodelist'),
		excludedHosts: options.get('exclude'),
		needs: {
			memory: megabytes ? {megabytes, per: 'host'} : undefined,
			gres: parseGpus(gpus),
			gresPerHost: {...parseGres(gres), ...parseGpus(gpusPerHost)},
			licences: parseLicences(licences),
		},
		gpusPerTask: parseGpus(gpusPerTask),
		needsKey: needsTexts.some(Boolean) ? needsTexts.join(' ') : '',
	};
}
