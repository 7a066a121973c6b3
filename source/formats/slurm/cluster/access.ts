import {quoted} from '../../../base/text.js';
import {plural} from '../../../base/units.js';
import {Accounts} from '../../../model/accounts.js';
import type {TimedChange} from '../../../model/events.js';
import {type JobProfile, type JobTable, queuesOf} from '../../../model/jobs.js';
import {closureOf} from '../../../model/queue-access.js';
import type {Queue, Site} from '../../../model/site.js';
import type {Entry} from './entry.js';

const lists = ['allowAccounts', 'denyAccounts', 'allowQos', 'denyQos'] as const;
type Access = Pick<Queue, 'down' | (typeof lists)[number]>;

/** A partition that drains still starts the jobs that it has. */
export function accessOf(partition: Entry): Access {
	const named = lists.flatMap(key => {
		const names = partition.list(key).map(name => name.toLowerCase());
		const isEveryone = names.includes('all') || (key === 'allowAccounts' && names.includes('root'));
		return names.length === 0 || isEveryone ? [] : [[key, names]];
	});
	return {...(partition.says('State', /down|inactive/) && {down: true}), ...Object.fromEntries(named)};
}

export const hasSameAccess = (a: Access, b: Access = {}) =>
	a.down === b.down && lists.every(key => String(a[key]) === String(b[key]));

function admitting(queue: Queue, job: JobProfile, line: readonly string[]): Queue {
	const closure = closureOf(queue, job, line);
	if (!closure) return queue;
	const [allow, deny, names] =
		closure === 'account'
			? (['allowAccounts', 'denyAccounts', line] as const)
			: (['allowQos', 'denyQos', [job.qos]] as const);
	const [allowed, denied] = [queue[allow], queue[deny]?.filter(name => !names.includes(name))];
	const opened = allowed ? {[allow]: [...allowed, names[0]]} : {[deny]: denied?.length ? denied : undefined};
	return admitting({...queue, ...opened}, job, line);
}

/**
 * The files show a partition as it is now, so it yields to the jobs that the log shows starting in it. One that is
 * down closes after the last of them, if any job is left waiting. Those in `changed` are meant to keep jobs out.
 */
export function yieldingAccess(
	site: Site,
	jobs: JobTable,
	changed: readonly string[],
): {queues: Queue[]; closings: TimedChange[]; notes: string[]} {
	const yields = (queue: Queue) => !hasSameAccess(queue) && !changed.includes(queue.name);
	if (!site.queues.some(yields)) return {queues: [...site.queues], closings: [], notes: []};
	const lastStarts = new Float64Array(jobs.profiles.length).fill(-Infinity);
	const waiting = new Set<number>();
	for (let job = 0; job < jobs.count; job++) {
		const profile = jobs.profile[job];
		if (jobs.recordedStart[job] > lastStarts[profile]) lastStarts[profile] = jobs.recordedStart[job];
		if (jobs.neverRan[job]) waiting.add(profile);
	}
	const awaited = new Set([...waiting].flatMap(profile => queuesOf(jobs.profiles[profile])));
	const accounts = new Accounts(site.accounts);
	const closes: {name: string; at: number}[] = [];
	const opened: string[] = [];
	const queues = site.queues.map(queue => {
		if (!yields(queue)) return queue;
		const {down, ...open} = queue;
		let [fitted, last]: [Queue, number] = [open, -Infinity];
		for (const [index, job] of jobs.profiles.entries()) {
			if (job.queue !== queue.name || lastStarts[index] === -Infinity) continue;
			fitted = admitting(fitted, job, accounts.lineOf(job));
			last = Math.max(last, lastStarts[index]);
		}
		if (last === -Infinity) return queue;
		if (down || fitted !== open) opened.push(queue.name);
		if (down && awaited.has(queue.name)) closes.push({name: queue.name, at: last + 1});
		return fitted;
	});
	let current = queues;
	const closings = closes
		.sort((a, b) => a.at - b.at)
		.map(({name, at}): TimedChange => {
			current = current.map(queue => (queue.name === name ? {...queue, down: true} : queue));
			return {at, change: {type: 'CONFIG', settings: {queues: current}, text: `queues.${name}.down=true`}};
		});
	const which = `${plural(opened.length, 'partition')} (${opened.length > 1 ? 'such as ' : ''}${quoted(opened[0] ?? '')})`;
	const note = `Opened ${which} to jobs that the log shows starting there, though the files keep them out.`;
	return {queues, closings, notes: opened.length > 0 ? [note] : []};
}
