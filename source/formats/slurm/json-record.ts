import {type IndexRun, indexRun} from '../../model/index-runs.js';
import type {JobRecord, Memory, Needs} from '../accounting/job-record.js';
import type {JobRequests} from './job-requests.js';
import {parseSubmitLine, submissionFor} from './submit-line.js';
import type {Options} from './submit-options.js';
import {
	isBlank,
	memoryFromTotal,
	parseConstraints,
	parseGres,
	parseIndices,
	parseLicences,
	parseState,
	parseTres,
} from './values.js';

/** Older releases write "no value" and "unlimited" as the two largest 32-bit numbers. */
const NO_VALUE = 2 ** 32 - 2;

function at(value: unknown, ...path: string[]): unknown {
	return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** A bare number, or from 23.02 `{set, infinite, number}`. Undefined if it is not set, or infinite. */
function numberOf(value: unknown): number | undefined {
	const number =
		typeof value === 'object' && at(value, 'set') !== false && !at(value, 'infinite') ? at(value, 'number') : value;
	return Number.isInteger(number) && (number as number) >= 0 && (number as number) < NO_VALUE
		? (number as number)
		: undefined;
}

/** Slurm writes 0 for a time that has not come, and for a count that was not asked for. */
const positive = (value: unknown) => numberOf(value) || undefined;
const textOf = (value: unknown) => (typeof value === 'string' ? value : '');
const given = (value: unknown) => (isBlank(textOf(value)) ? undefined : textOf(value));
/** One word, or from 23.11 a list of them. */
const wordsOf = (value: unknown) => [value].flat().map(textOf);

/** `[{type, name, count}]`, as the text that Slurm's other commands print. */
function tresText(items: unknown): string {
	const spelled = (item: unknown) => {
		const [type, name] = [textOf(at(item, 'type')), textOf(at(item, 'name'))];
		return `${name ? `${type}/${name}` : type}=${numberOf(at(item, 'count')) ?? ''}`;
	};
	return Array.isArray(items) ? items.map(spelled).join() : '';
}

function memoryOf(fields: unknown): Memory | undefined {
	const [perTask, perHost] = [positive(at(fields, 'memory_per_cpu')), positive(at(fields, 'memory_per_node'))];
	if (perTask) return {megabytes: perTask, per: 'task'};
	return perHost ? {megabytes: perHost, per: 'host'} : undefined;
}

/** The fields that come from what was asked for and what was allocated. `others` fills in what those do not tell. */
function sizeOf(askedText: string, allocatedText: string, others: Needs, cpus: unknown) {
	const [asked, allocated] = [parseTres(askedText), parseTres(allocatedText)];
	const total = memoryFromTotal(asked.megabytes ?? allocated.megabytes, asked, allocated);
	const gres = asked.gres ?? allocated.gres;
	return {
		requestedTasks: asked.cpus || positive(cpus),
		allocatedTasks: allocated.cpus,
		tres: {asked, given: allocated},
		minHosts: asked.nodes,
		allocatedHosts: allocated.nodes,
		needs: {
			...others,
			memory: others.memory ?? total,
			...(gres && {gres, gresPerHost: undefined}),
			licences: asked.licences ?? allocated.licences ?? others.licences,
		},
	};
}

function identityOf(id: number, arrayId: unknown, index: unknown, rest: unknown, group: unknown, offset: unknown) {
	const [array, leader] = [positive(arrayId), positive(group)];
	if (leader) return {id: `${leader}+${numberOf(offset) ?? 0}`};
	const waiting = array ? (parseIndices(textOf(rest)) ?? parseMask(textOf(rest))) : undefined;
	if (array && waiting) return {id: array, ...waiting};
	return array && numberOf(index) !== undefined ? {id: array, indices: numberOf(index)} : {id};
}

/** The accounting database keeps the elements that still wait as a bit for each index: `0x2A0`. */
function parseMask(text: string): {indices: IndexRun[]} | undefined {
	if (!/^0x[\da-f]{1,1000000}$/i.test(text)) return undefined;
	const bits = [...BigInt(text).toString(2)].reverse().join('');
	const indices = Array.from(bits.matchAll(/1+/g), ({0: ones, index}) => indexRun(index, index + ones.length - 1));
	return indices.length > 0 ? {indices} : undefined;
}

/** Older releases write a nice value with this added. */
const NICE_OFFSET = 2 ** 31;

/** What the controller holds of a job, as the options that ask for it. */
function optionsInQueue(job: unknown): Options {
	const count = (key: string) => positive(at(job, key))?.toString();
	const sharing = [at(job, 'shared'), at(job, 'exclusive')].flatMap(wordsOf);
	const isWhole = wordsOf(at(job, 'shared')).includes('none') || sharing.includes('true');
	const written = at(job, 'nice', 'number') ?? at(job, 'nice');
	const nice = typeof written === 'number' && written < NO_VALUE ? written : 0;
	const options = {
		exclusive: isWhole ? '' : sharing.find(word => /^(?:user|mcs|topo)$/.test(word)),
		nice: nice ? String(nice > NICE_OFFSET / 2 ? nice - NICE_OFFSET : nice) : undefined,
		'no-requeue': at(job, 'requeue') === false || at(job, 'batch_flag') === false ? '' : undefined,
		nodes: count('max_nodes') && `${parseTres(textOf(at(job, 'tres_req_str'))).nodes ?? 1}-${count('max_nodes')}`,
		ntasks: count('tasks') ?? '',
		'cpus-per-task': count('cpus_per_task'),
		'ntasks-per-node': numberOf(at(job, 'tasks_per_node')) === 0xfffe ? undefined : count('tasks_per_node'),
		'time-min': count('time_minimum'),
		nodelist: given(at(job, 'required_nodes')),
		exclude: given(at(job, 'excluded_nodes')),
		gres: given(at(job, 'tres_per_node')),
		dependency: given(textOf(at(job, 'dependency')).replace(/\(\w+\)/g, '')),
	};
	return new Map(Object.entries(options).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** `sacct --json`, and slurmrestd's `/slurmdb/`. */
function fromAccounting(job: unknown, id: number) {
	const [time, array, required] = [at(job, 'time'), at(job, 'array'), at(job, 'required')];
	const others = {
		memory: memoryOf(required),
		select: parseConstraints(textOf(at(job, 'constraints'))),
		licences: parseLicences(textOf(at(job, 'licenses'))),
	};
	const [asked, allocated] = ['requested', 'allocated'].map(key => tresText(at(job, 'tres', key)));
	const [leader, offset] = ['job_id', 'job_offset'].map(key => at(job, 'het', key));
	return {
		...identityOf(id, at(array, 'job_id'), at(array, 'task_id'), at(array, 'task'), leader, offset),
		...sizeOf(asked, allocated, others, at(required, 'CPUs')),
		command: given(at(job, 'submit_line')),
		stated: undefined,
		reservation: given(at(job, 'reservation', 'name')),
		user: textOf(at(job, 'user')) || textOf(at(job, 'association', 'user')),
		submit: positive(at(time, 'submission')),
		eligible: positive(at(time, 'eligible')),
		start: positive(at(time, 'start')),
		end: positive(at(time, 'end')),
		elapsed: numberOf(at(time, 'elapsed')),
		minutes: positive(at(time, 'limit')),
		states: wordsOf(at(job, 'state', 'current')),
		reason: given(at(job, 'state', 'reason')),
	};
}

/** `squeue --json`, and slurmrestd's `/slurm/`. */
function fromQueue(job: unknown, id: number) {
	const text = (key: string) => textOf(at(job, key));
	const others = {
		memory: memoryOf(job),
		gres: parseGres(text('tres_per_job')),
		gresPerHost: parseGres(text('tres_per_node')),
		select: parseConstraints(text('features')),
		licences: parseLicences(text('licenses')),
	};
	const [array, index, rest] = ['job_id', 'task_id', 'task_string'].map(key => at(job, `array_${key}`));
	return {
		stated: optionsInQueue(job),
		reservation: given(at(job, 'resv_name')),
		throttle: positive(at(job, 'array_max_tasks')),
		...identityOf(id, array, index, rest, at(job, 'het_job_id'), at(job, 'het_job_offset')),
		...sizeOf(text('tres_req_str'), text('tres_alloc_str'), others, at(job, 'cpus')),
		user: text('user_name') || String(numberOf(at(job, 'user_id')) ?? ''),
		submit: positive(at(job, 'submit_time')),
		eligible: positive(at(job, 'eligible_time')),
		start: positive(at(job, 'start_time')),
		end: positive(at(job, 'end_time')),
		minutes: positive(at(job, 'time_limit')),
		states: wordsOf(at(job, 'job_state')),
		reason: given(at(job, 'state_reason')),
		command: given(at(job, 'command')),
	};
}

/** One item of `jobs`, in either shape and of any release from 21.08. Undefined if it is no job. */
export function recordOfJson(job: unknown, line: number, requests: JobRequests): JobRecord | undefined {
	const id = numberOf(at(job, 'job_id'));
	if (id === undefined) return undefined;
	const {minutes, states, stated, tres, command, ...fields} = at(job, 'time')
		? fromAccounting(job, id)
		: fromQueue(job, id);
	// The first word is the state, and any others are flags.
	const state = states.map(parseState).find(Boolean);
	const nodeList = given(at(job, 'nodes'));
	const record: JobRecord = {
		...fields,
		line,
		state,
		name: textOf(at(job, 'name')),
		account: textOf(at(job, 'account')),
		queue: textOf(at(job, 'partition')),
		qos: textOf(at(job, 'qos')),
		limit: minutes && minutes * 60,
	};
	// The queue gives a waiting job's expected start, and a running job's expected end.
	const hasRun =
		state !== 'PEND' && fields.start !== undefined && (nodeList !== undefined || fields.start !== fields.end);
	const whole = hasRun ? {...record, nodeList, end: state === 'RUN' ? undefined : fields.end} : neverStarted(record);
	// The queue's command is the script, whose arguments are no options.
	const submitted = command && !stated ? parseSubmitLine(command) : undefined;
	requests.complete(whole, submissionFor(record.id, submitted, stated), {...tres, nodeList});
	return {...whole, command};
}

function neverStarted(record: JobRecord): JobRecord {
	return {
		...record,
		neverStarted: true,
		eligible: record.eligible ?? Infinity,
		start: undefined,
		end: record.state === 'PEND' ? undefined : record.end,
		allocatedTasks: undefined,
		allocatedHosts: undefined,
	};
}
