// The layouts of LSF's records, from the field after the event's time.
import type {JobRecord} from '../accounting/job-record.js';
import type {Fields} from './fields.js';

export interface LsfJob extends JobRecord {
	id: number;
	/** Whether it named the hosts that it would run on. */
	asksHosts?: boolean;
}

export enum Status {
	Pending = 1 | 2,
	Exited = 32,
	Done = 64,
}

const EXCLUSIVE = 0x40;
const INTERACTIVE = 0x400_0000;
const USAGE_FIELDS = 19;
/** By LSF's `TERM_` code: at its run limit or deadline, or killed or requeued by its owner or an administrator. */
const statesByCause: Readonly<Record<number, JobRecord['state']>> = {
	5: 'TIMEOUT',
	6: 'TIMEOUT',
	8: 'CANCELLED',
	9: 'CANCELLED',
	10: 'REQUEUED',
	11: 'REQUEUED',
	14: 'CANCELLED',
	15: 'CANCELLED',
};

export function endingOf(status: number, cause = 0): JobRecord['state'] {
	return status & Status.Exited ? (statesByCause[cause] ?? 'FAILED') : 'DONE';
}

function readSubmission(fields: Fields) {
	const id = fields.number();
	const options = fields.skip(1).number();
	const [requestedTasks, submit, eligible] = [fields.number(), fields.number(), fields.number()];
	fields.skip(1);
	return {options, job: {id, requestedTasks, submit, eligible, exclusive: (options & EXCLUSIVE) > 0}};
}

/** `JOB_FINISH`, of `lsb.acct`. */
export function readFinish(fields: Fields, end: number, line: number): LsfJob {
	const {job} = readSubmission(fields);
	const start = fields.number();
	const [user, queue, asked, depends] = [fields.kept(), fields.kept(), fields.text(), fields.kept()];
	const asksHosts = fields.skip(7).skipList() > 0;
	const hosts = fields.hosts();
	const status = fields.number();
	const [name, command] = [fields.skip(1).kept(), fields.kept()];
	const account = fields.skip(USAGE_FIELDS + 1).kept();
	const maxTasks = fields.skip(1).positive();
	const indices = fields.skip(2).positive();
	const state = endingOf(status, fields.skip(8).positive());
	// What the submission added, as keys and values; then each host's usage.
	fields.skip(14).skipList(2);
	fields.skipList(6);
	const limit = fields.positive();
	const request = fields.skip(2).text() || asked;
	const run = start > 0 ? {start, ...hosts} : {neverStarted: true};
	const asks = {queue, depends, asksHosts, maxTasks, limit, request};
	return {...job, ...run, ...asks, line, end, user, name, command, account, indices, state};
}

/** `JOB_NEW`. An array is one such record, with its indices in its name. */
export function readNew(fields: Fields, line: number): LsfJob {
	const {job, options} = readSubmission(fields);
	const user = fields.skip(3).kept();
	// The tenth of eleven resource limits.
	const limit = fields.skip(9).positive();
	const [queue, request] = [fields.skip(4).kept(), fields.kept()];
	const asksHosts = fields.skip(8).skipList() > 0;
	const [depends, name, command] = [fields.kept(), fields.skip(1).kept(), fields.kept()];
	fields.skipList(3);
	const account = fields.skip(1).kept();
	const maxTasks = fields.skip(options & INTERACTIVE ? 1 : 0).positive();
	const asks = {queue, depends, asksHosts, maxTasks, limit, request};
	return {...job, ...asks, line, user, name, command, account, state: 'PEND'};
}

/** `JOB_START`. Its request is the one in effect, with the queue's own merged in. */
export function readStart(fields: Fields) {
	const id = fields.number();
	const hosts = fields.skip(4).hosts();
	return {id, hosts, index: fields.skip(4).positive(), request: fields.skip(3).kept()};
}

/** `JOB_STATUS`. */
export function readStatus(fields: Fields) {
	const [id, status] = [fields.number(), fields.number()];
	const end = fields.skip(3).positive();
	fields.skipList(USAGE_FIELDS);
	return {id, status, end, index: fields.skip(1).positive(), cause: fields.positive()};
}
