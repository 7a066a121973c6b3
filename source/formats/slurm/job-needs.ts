import type {JobRecord, Needs} from '../accounting/job-record.js';
import type {Submission} from './submit-line.js';
import type {Tres} from './values.js';

type Amounts = Readonly<Record<string, number>>;

/** What accounting says of a job, besides what is in its record. */
export interface Accounted {
	readonly asked?: Tres;
	readonly given?: Tres;
	readonly nodeList?: string;
}

/**
 * A job's GRES and licences, each for what it was asked for: a host, a task or the job. `offered` are those that the
 * cluster has. `tasks` are Slurm's, of which each may have several slots.
 */
export function resourcesOf(
	record: JobRecord,
	submission: Submission | undefined,
	{asked, given}: Accounted,
	tasks: number,
	offered?: ReadonlySet<string>,
): Needs {
	const {needs = {}, allocatedHosts, requestedTasks} = record;
	const {needs: submitted = {}, gpusPerTask = {}} = submission ?? {};
	const tracked = {...needs.gres, ...needs.gresPerHost, ...needs.licences};
	const isMissing = (name: string) => !Object.hasOwn(tracked, name) && (offered?.has(name) ?? true);
	const missing = (amounts: Amounts = {}, times = 1): Amounts =>
		Object.fromEntries(
			Object.entries(amounts).flatMap(([name, amount]) => (isMissing(name) ? [[name, amount * times]] : [])),
		);
	const totals = {...needs.gres, ...missing(gpusPerTask, Math.ceil(tasks)), ...missing(submitted.gres)};
	const gres: Record<string, number> = {};
	const gresPerTask: Record<string, number> = {};
	const gresPerHost = {...needs.gresPerHost, ...missing(submitted.gresPerHost)};
	const askedHosts = asked?.nodes ?? record.minHosts ?? 1;
	for (const [name, total] of Object.entries(totals)) {
		const each = total / askedHosts;
		const grewWithHosts = allocatedHosts !== askedHosts && each * (allocatedHosts ?? 0) === given?.gres?.[name];
		const stated = submitted.gresPerHost?.[name] ?? 0;
		if (stated === each || stated * (allocatedHosts ?? 0) === total) gresPerHost[name] = stated;
		else if (gpusPerTask[name] * tasks === total && tasks === requestedTasks && !record.exclusive)
			gresPerTask[name] = gpusPerTask[name];
		else if (grewWithHosts && Number.isInteger(each)) gresPerHost[name] = each;
		else gres[name] = total;
	}
	return {gres, gresPerHost, gresPerTask, licences: {...needs.licences, ...missing(submitted.licences)}};
}

/** `given` is the megabytes that it got, which are believed where the request does not show why. */
export function memoryOf(record: JobRecord, submission: Submission | undefined, given?: number): Needs['memory'] {
	const {allocatedHosts, allocatedTasks, minHosts = 1, requestedTasks = 1} = record;
	const memory = record.needs?.memory;
	const asked = memory && memory.megabytes * {task: requestedTasks, host: minHosts, job: 1}[memory.per];
	const [total, hosts] = given ? [given, allocatedHosts ?? minHosts] : [asked, minHosts];
	if (submission?.takesAllMemory)
		return given && !record.exclusive ? {megabytes: given / hosts, per: 'host'} : undefined;
	const forGpus = (submission?.megabytesPerGpu ?? 0) * (submission?.needs.gresPerHost?.gpu ?? 0);
	const perHost = submission?.needs.memory?.megabytes ?? forGpus;
	if (perHost && (perHost * hosts === total || (forGpus && !given))) return {megabytes: perHost, per: 'host'};
	if (!given || allocatedTasks !== requestedTasks || memory?.per === 'host') return memory;
	return memory && {megabytes: given / requestedTasks, per: 'task'};
}
