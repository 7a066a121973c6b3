import {parseMoment} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import type {Engine} from '../engine/engine.js';
import type {Outcomes} from '../engine/outcomes.js';
import {baseName, jobName} from '../model/job-ids.js';
import {endings, profileOf} from '../model/jobs.js';
import {sharesOf} from '../model/placement.js';
import {formatPlacement} from '../model/placement-text.js';
import {type MainReason, mainReasons} from '../model/reason.js';
import {compileExpression, type Scope, type Value} from '../request/evaluate.js';
import {parseExpression} from '../request/expression.js';
import type {Expression} from '../request/syntax.js';
import {requireJobs} from './find-job.js';

/** What a condition is asked about. */
export interface Moment {
	readonly engine: Engine;
	readonly outcomes: Outcomes;
	readonly time: number;
	/** The job that bare fields belong to; −1 if none. */
	job: number;
	reasonOf(job: number): MainReason | undefined;
}

export interface Condition {
	readonly text: string;
	/** Whether it names a field of a job without saying which. */
	readonly readsJob: boolean;
	readonly readsReasons: boolean;
	evaluate(moment: Moment): Value;
}

type JobField = (moment: Moment, job: number) => Value;

const ofProfile =
	(key: 'user' | 'account' | 'queue' | 'qos' | 'priority' | 'request' | 'command'): JobField =>
	({engine}, job) =>
		profileOf(engine.state.jobs, job)[key];
const ofColumn =
	(key: 'submit' | 'runtime' | 'limit' | 'minTasks' | 'maxTasks'): JobField =>
	({engine}, job) =>
		engine.state.jobs[key][job];
const id: JobField = ({engine}, job) => jobName(engine.state.jobs, job);
const tasks: JobField = ({engine, outcomes}, job) =>
	outcomes.statusOf(job).attempt?.placement.tasks ?? engine.state.jobs.minTasks[job];

export const jobFields: Readonly<Record<string, JobField>> = {
	id,
	job: id,
	array: ({engine: {state}}, job) => (state.jobs.element[job] > 0 ? baseName(state.jobs, job) : undefined),
	name: ({engine: {state}}, job) => state.jobs.texts[state.jobs.title[job]],
	user: ofProfile('user'),
	account: ofProfile('account'),
	queue: ofProfile('queue'),
	qos: ofProfile('qos'),
	priority: ofProfile('priority'),
	request: ofProfile('request'),
	command: ofProfile('command'),
	submit: ofColumn('submit'),
	runtime: ofColumn('runtime'),
	limit: ofColumn('limit'),
	minTasks: ofColumn('minTasks'),
	maxTasks: ofColumn('maxTasks'),
	tasks,
	slots: tasks,
	state: ({outcomes}, job) => outcomes.stateName(job),
	reason: (moment, job) => (moment.outcomes.statusOf(job).state === 'PEND' ? moment.reasonOf(job) : undefined),
	start: ({outcomes}, job) => outcomes.statusOf(job).attempt?.start,
	end: ({outcomes}, job) => outcomes.statusOf(job).end,
	wait({engine, outcomes, time}, job) {
		const {state, attempt, end} = outcomes.statusOf(job);
		return state && (attempt?.start ?? end ?? time) - engine.state.jobs.submit[job];
	},
	hosts({engine, outcomes}, job) {
		const {attempt} = outcomes.statusOf(job);
		return attempt && formatPlacement(attempt.placement, engine.state.cluster.resources.hosts);
	},
	hostCount({outcomes}, job) {
		const {attempt} = outcomes.statusOf(job);
		return attempt && sharesOf(attempt.placement).size;
	},
};

export const replayFields: Readonly<Record<string, (moment: Moment) => Value>> = {
	time: ({time}) => time,
	round: ({engine}) => engine.round,
	pending: ({engine}) => engine.state.waiting.size,
	running: ({engine}) => engine.state.runningCount,
	utilization: ({engine: {state}}) => state.usedSlots / state.cluster.resources.totalSlots,
	maxWait({engine: {state}, time}) {
		let longest = state.totals.maxWait;
		state.waiting.forEachSet(set => {
			if (set.size > 0) longest = Math.max(longest, time - state.jobs.submit[set.first]);
		});
		return longest;
	},
};

const wordsOfField = new Map<string | undefined, readonly string[]>([
	['reason', mainReasons],
	['state', ['PEND', 'RUN', 'SUSPENDED', ...endings]],
]);

const fieldOf = (node: Expression) =>
	node.kind === 'name' ? node.name : node.kind === 'call' ? node.field : undefined;

/** Text beside a field that is a time, as in `time > "day 2 09:00"`, is a time too. */
function withTimes(node: Expression, engine: Engine, beside = ''): Expression {
	if (node.kind === 'string' && ['time', 'submit', 'start', 'end'].includes(beside)) {
		const value = parseMoment(node.value, engine.workload, engine.now);
		if (value !== undefined) return {kind: 'number', value, text: node.value};
		throw new InputError(`expected a time such as 2h or "day 2 09:00", not ${quoted(node.value)}`);
	}
	if (node.kind === 'unary') return {...node, operand: withTimes(node.operand, engine)};
	if (node.kind !== 'binary') return node;
	const {left, right} = node;
	return {...node, left: withTimes(left, engine, fieldOf(right)), right: withTimes(right, engine, fieldOf(left))};
}

/** A mistyped reason or state would otherwise be a condition that never holds. */
function checkWords(node: Expression): void {
	if (node.kind === 'unary') checkWords(node.operand);
	if (node.kind !== 'binary') return;
	for (const [side, other] of [
		[node.left, node.right],
		[node.right, node.left],
	]) {
		checkWords(side);
		const field = fieldOf(side);
		const words = node.operator === '==' || node.operator === '!=' ? wordsOfField.get(field) : undefined;
		const word = other.kind === 'name' ? other.name : other.kind === 'string' ? other.value : field;
		if (!words || !word || word === field || words.includes(word)) continue;
		throw new InputError(`no ${field} ${quoted(word)}${didYouMean(word, words) || `; there are ${words.join(', ')}`}`);
	}
}

/** Compiles a condition over a job's fields and the replay's. A name that is neither is an error. */
export function compileCondition(text: string, engine: Engine): Condition {
	if (!text.trim()) throw new InputError('expected a condition, such as wait > 2h && user == ada');
	const reads = {readsJob: false, readsReasons: false};
	const jobField = (name: string) => {
		reads.readsReasons ||= name === 'reason';
		return Object.hasOwn(jobFields, name) ? jobFields[name] : undefined;
	};
	const scope: Scope<Moment> = {
		field(name) {
			if (Object.hasOwn(replayFields, name)) return replayFields[name];
			const field = jobField(name);
			reads.readsJob ||= !!field;
			return field && (moment => (moment.job < 0 ? undefined : field(moment, moment.job)));
		},
		call(name, argument, fieldName = '') {
			if (name !== 'job') return undefined;
			const [[job]] = requireJobs(engine.state.jobs, argument.trim());
			const field = jobField(fieldName);
			if (field) return moment => (job < moment.engine.state.jobs.count ? field(moment, job) : undefined);
			const hint = didYouMean(fieldName, Object.keys(jobFields));
			throw new InputError(
				fieldName ? `a job has no field ${quoted(fieldName)}${hint}` : `expected a field, as in job(${argument}).start`,
			);
		},
	};
	const expression = withTimes(parseExpression(text), engine);
	checkWords(expression);
	const {evaluate, unknownNames} = compileExpression(expression, scope);
	if (unknownNames.length === 0) return {text, ...reads, evaluate};
	const known = [...Object.keys(replayFields), ...Object.keys(jobFields)];
	throw new InputError(
		`no field ${quoted(unknownNames[0])}${didYouMean(unknownNames[0], known) || `; the fields are ${known.join(', ')}`}`,
	);
}
