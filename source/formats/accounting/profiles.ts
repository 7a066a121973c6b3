import {checkProfileCount} from '../../model/job-builder.js';
import {defaultProfile, type JobProfile, type JobTable} from '../../model/jobs.js';
import type {JobRecord} from './job-record.js';
import type {Shape} from './requests.js';
import {Tuples} from './tuples.js';

type Told = Pick<
	JobRecord,
	'user' | 'account' | 'queue' | 'priority' | 'qos' | 'depends' | 'throttle' | 'exclusive' | 'reason'
>;

/** The different profiles of a log's jobs, of which there may be hundreds of thousands. */
export class Profiles {
	readonly all: JobProfile[] = [];
	private readonly tuples = new Tuples(13);

	/** Its index in `all`. */
	of(told: Told, {request, minHosts, maxHosts}: Shape, command: string): number {
		const {user = '', account = '', queue = '', qos = '', depends = '', reason: loggedReason = ''} = told;
		const {priority = 0, throttle = 0, exclusive = false} = told;
		const {tuples} = this;
		tuples.set(0, user);
		tuples.set(1, account);
		tuples.set(2, queue);
		tuples.set(3, priority);
		tuples.set(4, request);
		tuples.set(5, command);
		tuples.set(6, qos);
		tuples.set(7, depends);
		tuples.set(8, throttle);
		tuples.set(9, exclusive);
		tuples.set(10, minHosts);
		tuples.set(11, maxHosts);
		tuples.set(12, loggedReason);
		const index = tuples.find();
		if (index === this.all.length) {
			checkProfileCount(index + 1);
			const whose = {user, account, queue, priority, qos, command, depends, throttle, loggedReason};
			this.all.push({...defaultProfile, ...whose, request, exclusive, minHosts, maxHosts});
		}
		return index;
	}
}

/** The table with each profile replaced, and those that have become alike merged, as a builder expects. */
export function withProfiles(jobs: JobTable, profiles: readonly JobProfile[]): JobTable {
	if (profiles.every((profile, at) => profile === jobs.profiles[at])) return jobs;
	const merged = new Profiles();
	const indices = profiles.map(profile =>
		merged.of({...profile, reason: profile.loggedReason}, profile, profile.command),
	);
	return {...jobs, profile: jobs.profile.map(profile => indices[profile]), profiles: merged.all};
}
