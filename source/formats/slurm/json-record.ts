import {type IndexRun, indexRun} from '../../model/index-runs.js';
import type {JobRecord, Memory, Needs} from '../accounting/job-record.js';
import type {JobRequests} from './job-requests.js';
import {parseSubmitLine, type Submission} from './submit-line.js';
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
		megabytes: allocated.megabytes,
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

/** What only the submitting command tells, which the database keeps from 23.02. */
function submittedBy(line: string): Partial<JobRecord> & {submission?: Submission} {
	if (isBlank(line)) return {};
	const submission = parseSubmitLine(line);
	const {command, depends, exclusive, throttle, minHosts, maxHosts} = submission;
	return {submission, command, depends, exclusive, maxHosts, ...(throttle && {throttle}), ...(minHosts && {minHosts})};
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
		...submittedBy(textOf(at(job, 'submit_line'))),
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
		submission: undefined,
		throttle: positive(at(job, 'array_max_tasks')),
		...identityOf(id, array, index, rest, at(job, 'het_job_id'), at(job, 'het_job_offset')),
		...sizeOf(text('tres_req_str'), text('tres_alloc_str'), others, at(job, 'cpus')),
		maxHosts: positive(at(job, 'max_nodes')),
		user: text('user_name') || String(numberOf(at(job, 'user_id')) ?? ''),
		submit: positive(at(job, 'submit_time')),
		eligible: positive(at(job, 'eligible_time')),
		start: positive(at(job, 'start_time')),
		end: positive(at(job, 'end_time')),
		minutes: positive(at(job, 'time_limit')),
		states: wordsOf(at(job, 'job_state')),
		reason: given(at(job, 'state_reason')),
		exclusive: wordsOf(at(job, 'shared')).includes('none') || wordsOf(at(job, 'exclusive')).includes('true'),
		depends: given(text('dependency').replace(/\(\w+\)/g, '')),
		command: given(at(job, 'command')),
	};
}

/** One item of `jobs`, in either shape and of any release from 21.08. Undefined if it is no job. */
export function recordOfJson(job: unknown, line: number, requests: JobRequests): JobRecord | undefined {
	const id = numberOf(at(job, 'job_id'));
	if (id === undefined) return undefined;
	const {minutes, states, submission, megabytes, ...fields} = at(job, 'time')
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
		// A waiting job may name several partitions.
		queue: textOf(at(job, 'partition')).split(',')[0],
		qos: textOf(at(job, 'qos')),
		limit: minutes && minutes * 60,
	};
	// The queue gives a waiting job's expected start, and a running job's expected end.
	const hasRun =
		state !== 'PEND' && fields.start !== undefined && (nodeList !== undefined || fields.start !== fields.end);
	const whole = hasRun ? {...record, nodeList, end: state === 'RUN' ? undefined : fields.end} : neverStarted(record);
	requests.complete(whole, submission, megabytes, nodeList);
	return whole;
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
