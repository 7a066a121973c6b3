import {JobBuilder} from '../../../model/job-builder.js';
import type {JobProfile, JobTable} from '../../../model/jobs.js';

/** Profiles that the edit makes alike become one, as a table's must. */
export function withProfiles(jobs: JobTable, edit: (profile: JobProfile) => Partial<JobProfile>): JobTable {
	const builder = new JobBuilder();
	const places = jobs.profiles.map(profile => builder.profile({...profile, ...edit(profile)}));
	return {...jobs, profiles: builder.profiles, profile: jobs.profile.map(place => places[place])};
}

/** `usage` is such as `mem=4G/task`. */
export function withUsage(request: string, usage: string): string {
	return /rusage\[(?!\s*\])/.test(request)
		? request.replace(/rusage\[(?!\s*\])/, `rusage[${usage}:`)
		: `${request} rusage[${usage}]`.trim();
}
