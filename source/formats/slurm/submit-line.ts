import {parseSize} from '../../base/units.js';
import type {JobRecord, Needs} from '../accounting/job-record.js';
import {type Options, optionsOf} from './submit-options.js';
import {parseConstraints, parseCount, parseGres, parseLicences, parseWallTime} from './values.js';

/** What only the command that submitted a job tells, or the controller while it has the job. */
export interface Submission {
	readonly command: string;
	readonly options: Options;
	readonly depends?: string;
	readonly exclusive: boolean;
	readonly exclusiveUser: boolean;
	readonly noRequeue: boolean;
	readonly nice?: number;
	readonly reservation?: string;
	readonly partitions?: string;
	/** The inside of a `select[]`. */
	readonly features?: string;
	readonly minHosts?: number;
	readonly maxHosts?: number;
	/** Whether it leaves the number of tasks to follow the number of hosts. */
	readonly hasTaskPerHost: boolean;
	readonly hasLeastLimit: boolean;
	readonly throttle?: number;
	readonly cpusPerTask?: number;
	readonly cpusPerGpu?: number;
	readonly tasksPerHost?: number;
	/** `--begin`, as seconds after submission or as a wall time. */
	readonly delay?: number;
	readonly begin?: number;
	/** The host lists of `--nodelist` and `--exclude`. */
	readonly wantedHosts?: string;
	readonly excludedHosts?: string;
	/** Accounting leaves out GRES and licences unless it is told to track them, and gives memory only in all. */
	readonly needs: Needs;
	readonly takesAllMemory: boolean;
	readonly megabytesPerGpu?: number;
	readonly gpusPerTask: Readonly<Record<string, number>>;
	/** The same for submissions that are alike in the last four; empty if they have none of them. */
	readonly needsKey: string;
}

const needsOptions = ['gres', 'gpus-per-node', 'gpus', 'gpus-per-task', 'licenses', 'mem', 'mem-per-gpu'];
const BARE_NICE = 100;
const secondsIn: Readonly<Record<string, number>> = {s: 1, m: 60, h: 3600, d: 86_400, w: 604_800};

/** `2` or `a100:2,v100:1`. */
const parseGpus = (text: string) => parseGres(text.replace(/[^,]+/g, 'gpu:$&'));

function submissionOf(command: string, options: Options): Submission {
	const text = (name: string) => options.get(name) ?? '';
	const [, least, most = least] = /^([1-9]\d{0,5})(?:-([1-9]\d{0,5}))?$/.exec(text('nodes')) ?? [];
	const throttle = /%(\d{1,9})$/.exec(text('array'))?.[1];
	const [, delay, unit = 's'] = /^now\+(\d{1,9})(?:([smhdw])[a-z]*)?$/.exec(text('begin').toLowerCase()) ?? [];
	const needsTexts = needsOptions.map(text);
	const [gres, gpusPerHost, gpus, gpusPerTask, licences, memory, memoryPerGpu] = needsTexts;
	const megabytes = parseSize(memory);
	const [exclusive, nice] = [options.get('exclusive'), options.get('nice')];
	return {
		command,
		options,
		depends: text('dependency') || undefined,
		exclusive: exclusive === '' || exclusive === 'topo',
		// No log has the MCS labels, and a user's own jobs are the likeliest to share one.
		exclusiveUser: exclusive === 'user' || exclusive === 'mcs',
		noRequeue: options.has('no-requeue'),
		nice: nice === '' ? BARE_NICE : /^[+-]?\d{1,10}$/.test(nice ?? '') ? Number(nice) : undefined,
		reservation: text('reservation').split(',')[0] || undefined,
		partitions: options.get('partition'),
		features: parseConstraints(text('constraint')),
		minHosts: least ? Number(least) : undefined,
		maxHosts: most ? Number(most) : undefined,
		hasTaskPerHost: !options.has('ntasks'),
		hasLeastLimit: options.has('time-min'),
		throttle: throttle ? Number(throttle) : undefined,
		cpusPerTask: parseCount(text('cpus-per-task')),
		cpusPerGpu: parseCount(text('cpus-per-gpu')),
		tasksPerHost: parseCount(text('ntasks-per-node') || text('tasks-per-node')),
		delay: delay ? Number(delay) * secondsIn[unit] : undefined,
		begin: parseWallTime(text('begin')),
		wantedHosts: options.get('nodelist'),
		excludedHosts: options.get('exclude'),
		needs: {
			memory: megabytes ? {megabytes, per: 'host'} : undefined,
			gres: parseGpus(gpus),
			gresPerHost: {...parseGres(gres), ...parseGpus(gpusPerHost)},
			licences: parseLicences(licences),
		},
		takesAllMemory: megabytes === 0,
		megabytesPerGpu: parseSize(memoryPerGpu),
		gpusPerTask: parseGpus(gpusPerTask),
		needsKey: needsTexts.some(Boolean) ? needsTexts.join(' ') : '',
	};
}

/** One for each part of a heterogeneous job. */
export function parseSubmitLine(command: string): Submission[] {
	return optionsOf(command).map(options => submissionOf(command, options));
}

/** A job's own part of a submit line, under what the controller has `stated` of it, which has its script's options too. */
export function submissionFor(id: JobRecord['id'], parts?: readonly Submission[], stated?: Options) {
	const own: Submission | undefined = parts?.[typeof id === 'string' ? Number(/\+(\d+)/.exec(id)?.[1] ?? 0) : 0];
	return stated?.size ? submissionOf(own?.command ?? '', new Map([...(own?.options ?? []), ...stated])) : own;
}
