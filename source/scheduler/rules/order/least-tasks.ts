import type {JobTable} from '../../../model/jobs.js';
import {parseRequest} from '../../../request/request.js';
import type {Request} from '../../../request/syntax.js';

/** Returns a function from a job to the fewest tasks that it asks for. The parts of a request may have their own counts. */
export function leastTasksIn({profiles, profile, minTasks}: JobTable): (job: number) => number {
	const parsed = new Map<string, Request>();
	const requests = profiles.map(({request}) => {
		if (!request.includes('{')) return undefined;
		if (!parsed.has(request)) parsed.set(request, parseRequest(request));
		return parsed.get(request);
	});
	if (parsed.size === 0) return job => minTasks[job];
	return job => {
		const totals = requests[profile[job]]?.options.map(parts =>
			parts.reduce((sum, {count}) => sum + (count ?? minTasks[job]), 0),
		);
		return totals ? Math.min(...totals) : minTasks[job];
	};
}
