import type {JobProfile, JobTable} from '../../../model/jobs.js';
import type {HostGroup} from '../../../model/site.js';
import {parseRequest} from '../../../request/request.js';
import {withoutResource} from '../../accounting/requests.js';
import type {SlurmCluster} from './slurm-cluster.js';

const asksMemory = ({request}: JobProfile) => /rusage\[[^\]]*\bmem=/.test(request);

function withMemory(request: string, usage: string): string {
	if (parseRequest(request).kind !== 'single') return request;
	return request.includes('rusage[')
		? request.replace('rusage[', `rusage[${usage}:`)
		: `${request} rusage[${usage}]`.trim();
}

/** The jobs with the memory that Slurm would have counted for them, and a note if that is not what they say. */
export function fitMemory(
	jobs: JobTable,
	hosts: readonly HostGroup[],
	{countsMemory, defaultMemory}: SlurmCluster,
): [jobs: JobTable, ...notes: string[]] {
	const edited = (edit: (profile: JobProfile) => string) => ({
		...jobs,
		profiles: jobs.profiles.map(profile => ({...profile, request: edit(profile)})),
	});
	const isAsked = jobs.profiles.some(asksMemory);
	if (!countsMemory || hosts.every(({mem}) => mem === undefined)) {
		const cause = countsMemory ? 'No node has a RealMemory' : 'SelectTypeParameters does not count memory';
		return isAsked
			? [edited(({request}) => withoutResource(request, 'mem')), `${cause}, so memory never blocks.`]
			: [jobs];
	}
	// A job that really ran had the memory that it asked for, which the log may just not say.
	if (jobs.recordedStart.some(start => start >= 0)) return [jobs];
	const bears = (amount: number) => isAsked || hosts.some(({slots, mem = 0}) => amount * slots > mem);
	const defaultOf = (profile: JobProfile) => {
		const given = defaultMemory.get(profile.queue) ?? defaultMemory.get('');
		return given && !asksMemory(profile) && bears(given.amount) ? `mem=${given.amount}/${given.per}` : undefined;
	};
	if (!jobs.profiles.some(defaultOf)) return [jobs];
	const filled = edited(profile => {
		const usage = defaultOf(profile);
		return usage ? withMemory(profile.request, usage) : profile.request;
	});
	return [filled, 'Jobs that name no memory take DefMemPerCPU or DefMemPerNode.'];
}
