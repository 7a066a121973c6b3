import {MAX_TASKS} from '../../../model/job-builder.js';
import type {Limit} from '../../../model/site.js';
import {parseTres, resourceName} from '../values.js';
import type {Entry} from './entry.js';

/** An amount too large to count, such as bandwidth in bytes, is as good as endless. */
export function countable(amounts: Readonly<Record<string, number>>): Record<string, number> {
	return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, Math.min(amount, MAX_TASKS)]));
}

/** A list such as `cpu=8,mem=16G,gres/gpu=2`, in the model's words. */
export function tresOf(entry: Entry, name: string): Pick<Limit, 'slots' | 'hosts' | 'mem' | 'resources'> {
	const text = entry.read(name, 'a list such as cpu=8,mem=16G', list =>
		list.split(',').every(item => /^[^=]+=\d+(\.\d+)?[KMGTP]?$/i.test(item)) ? list : undefined,
	);
	if (text === undefined) return {};
	const {cpus, nodes, megabytes, gres, licences} = parseTres(text);
	// A job's zero says nothing, but a cap's shuts the resource off.
	const zeros = [...text.matchAll(/(?:gres|license)\/([^=,]+)=0(?![^,])/g)].map(([, key]) => [resourceName(key), 0]);
	const resources = countable({...Object.fromEntries(zeros), ...gres, ...licences});
	return {
		...(cpus !== undefined && {slots: Math.min(cpus, MAX_TASKS)}),
		...(nodes !== undefined && {hosts: Math.min(nodes, MAX_TASKS)}),
		...(megabytes !== undefined && {mem: megabytes}),
		...(Object.keys(resources).length > 0 && {resources}),
	};
}
