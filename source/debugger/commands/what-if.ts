import {InputError} from '../../base/errors.js';
import {Phase} from '../../engine/eligibility.js';
import {parseJobFields, splitAssignments, submission, withFields} from '../../formats/scenario/job-edits.js';
import {changeSettings} from '../../formats/scenario/settings.js';
import {changeTypeOf, requireHosts} from '../../formats/scenario/site.js';
import type {JobRange} from '../../model/events.js';
import {appendRow, countJobs, formatJobRanges} from '../../model/job-ids.js';
import {HostStatus} from '../../scheduler/index.js';
import {jobsOf} from '../arguments.js';
import type {Command} from '../command.js';
import {firstWord} from '../command-line.js';
import type {Debugger} from '../debugger.js';
import {statusName} from '../host-report.js';

/** What can still change about a job that has started. */
const keysOfARunningJob = ['limit', 'runtime', 'exit', 'user', 'account', 'priority', 'command'];

/** Why a change cannot be made to a job, if it cannot. */
type Objection = (job: number, phase: Phase, debug: Debugger) => string | false;

/** Those of the jobs that `objection` has nothing against. It warns about the rest. */
function accepted(debug: Debugger, ranges: readonly JobRange[], objection: Objection): JobRange[] {
	const {jobs, phases} = debug.engine.state;
	const rows = new Map<string | false, [number, number][]>();
	for (const [from, to] of ranges) {
		for (let job = from; job < to; job++) {
			const why = phases[job] === Phase.Ended ? 'has ended' : objection(job, phases[job], debug);
			if (!rows.has(why)) rows.set(why, []);
			appendRow(rows.get(why) as [number, number][], job);
		}
	}
	for (const [why, declined] of rows) {
		if (why)
			debug.console.warn(
				`declined: ${countJobs(declined) > 1 ? 'each of ' : ''}${formatJobRanges(jobs, declined, 8)} ${why}`,
			);
	}
	return rows.get(false) ?? [];
}

const jobCommand = (
	name: string,
	type: 'JOB_KILL' | 'JOB_HOLD' | 'JOB_RELEASE',
	summary: string,
	objection: Objection,
): Command => ({
	name,
	usage: 'JOB…',
	summary,
	group: 'What if',
	*run(debug, rest) {
		const jobs = accepted(debug, jobsOf(debug, rest), objection);
		if (jobs.length > 0) yield* debug.intervene({type, jobs});
	},
});

const hostCommand = (
	name: string,
	type: 'HOST_CLOSE' | 'HOST_OPEN' | 'HOST_FAIL',
	status: HostStatus,
	summary: string,
): Command => ({
	name,
	usage: 'HOSTS',
	summary,
	group: 'What if',
	run(debug, hosts) {
		if (!hosts) throw new InputError('expected a host, or a list such as node[01-04]');
		const {cluster} = debug.engine.state;
		requireHosts(hosts, new Set(cluster.resources.hosts.names));
		if (cluster.resources.hosts.find(hosts).every(host => cluster.status[host] === status))
			return debug.console.warn(`declined: ${hosts} is already ${statusName(status)}`);
		return debug.intervene({type, hosts});
	},
});

export const whatIfCommands: Command[] = [
	{
		name: 'submit',
		usage: 'KEY=VALUE…',
		summary: "Submit a job now, with a scenario's keys: submit tasks=4 runtime=1h user=ada",
		examples: ['submit tasks=8 runtime=1h limit=2h request="rusage[mem=4G/task]"'],
		group: 'What if',
		*run(debug, rest) {
			const {state, now} = debug.engine;
			const change = submission(state.jobs, state.site, now, parseJobFields(rest));
			yield* debug.intervene(change);
			debug.select(change.jobs[0][0]);
		},
	},
	{
		name: 'update',
		usage: 'JOB KEY=VALUE…',
		summary: 'Change a job: update 4 limit=80',
		examples: ['update 212 queue=urgent', 'update 212 tasks=16 limit=4h'],
		group: 'What if',
		*run(debug, line) {
			const [spelling, rest] = firstWord(line);
			const {jobs: table, site} = debug.engine.state;
			const named = jobsOf(debug, spelling);
			const fields = parseJobFields(rest);
			// Refuses a bad value even if every job is then declined.
			withFields(table, site, [], fields);
			const fixed = Object.keys(fields).find(key => !keysOfARunningJob.includes(key));
			const hasStarted: Objection = (_, phase) =>
				phase === Phase.Running && !!fixed && `has started, and keeps its ${fixed}`;
			const jobs = accepted(debug, named, hasStarted);
			if (jobs.length > 0)
				yield* debug.intervene({type: 'JOB_UPDATE', jobs, table: withFields(table, site, jobs, fields)});
		},
	},
	jobCommand('kill', 'JOB_KILL', 'Cancel jobs', () => false),
	jobCommand('hold', 'JOB_HOLD', 'Keep pending jobs from starting', (job, phase, {engine}) =>
		phase === Phase.Running ? 'has started' : engine.state.eligibility.held.has(job) && 'is already held',
	),
	jobCommand(
		'release',
		'JOB_RELEASE',
		'Lift a hold',
		(job, _, {engine}) => !engine.state.eligibility.held.has(job) && 'is not held',
	),
	hostCommand('close', 'HOST_CLOSE', HostStatus.Closed, 'Let hosts finish their jobs and take no more'),
	hostCommand('open', 'HOST_OPEN', HostStatus.Open, 'Bring closed or failed hosts back'),
	hostCommand('fail', 'HOST_FAIL', HostStatus.Failed, 'Take hosts down, and requeue their jobs'),
	{
		name: 'set',
		usage: 'KEY=VALUE…',
		summary: 'Change settings from now on: set policy=conservative',
		examples: ['set reservations=4', 'set limits.jobs-per-user.jobs=30'],
		group: 'What if',
		*run(debug, text) {
			const {site} = debug.engine.state;
			const settings = changeSettings(site, splitAssignments(text));
			let type: 'HOST_ADD' | 'CONFIG';
			try {
				type = changeTypeOf(site.hosts, settings.hosts);
			} catch (error) {
				if (!(error instanceof InputError)) throw error;
				return debug.console.warn(`declined: ${error.problem}`);
			}
			yield* debug.intervene({type, settings, text});
		},
	},
	{
		name: 'undo',
		usage: '',
		summary: 'Drop the branch, and go back to where it began',
		group: 'What if',
		run(debug) {
			if (!debug.original) return debug.console.warn('there is no branch to drop');
			debug.dropBranch();
			debug.console.print(`branch dropped; ${debug.place}`);
		},
	},
];
