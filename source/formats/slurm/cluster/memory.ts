import type {JobProfile, JobTable} from '../../../model/jobs.js';
import type {HostGroup} from '../../../model/site.js';
import {parseRequest} from '../../../request/request.js';
import {withoutResource} from '../../accounting/requests.js';
import {allotmentIn} from './allotments.js';
import {withProfiles, withUsage} from './profiles.js';
import type {SlurmCluster} from './slurm-cluster.js';

const asksMemory = ({request}: JobProfile) => /rusage\[[^\]]*\bmem=/.test(request);

/** The jobs with the memory that Slurm would have counted for them, and a note if that is not what they say. */
export function fitMemory(
	jobs: JobTable,
	hosts: readonly HostGroup[],
	{countsMemory, allotments}: SlurmCluster,
): [jobs: JobTable, ...notes: string[]] {
	const edited = (edit: (profile: JobProfile) => string) => withProfiles(jobs, profile => ({request: edit(profile)}));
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
		const {kind, options} = parseRequest(profile.request);
		if (kind !== 'single' || asksMemory(profile)) return undefined;
		const {defaultMemory: given, memoryPerGpu} = allotmentIn(allotments, profile.queue);
		const gpus = options[0][0].usage.find(({resource}) => resource === 'gpu');
		if (gpus?.amount && memoryPerGpu) return `mem=${gpus.amount * memoryPerGpu}/${gpus.per ?? 'host'}`;
		return given && bears(given.amount) ? `mem=${given.amount}/${given.per}` : undefined;
	};
	if (!jobs.profiles.some(defaultOf)) return [jobs];
	const filled = edited(profile => {
		const usage = defaultOf(profile);
		return usage ? withUsage(profile.request, usage) : profile.request;
	});
	return [filled, 'Jobs that name no memory take DefMemPerCPU, DefMemPerNode or DefMemPerGPU.'];
}
