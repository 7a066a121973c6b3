import {MAX_TASKS} from '../../../model/job-builder.js';
import type {Limit} from '../../../model/site.js';
import {parseCount, parseTres, resourceName} from '../values.js';
import type {Entry} from './entry.js';

/** An amount too large to count, such as bandwidth in bytes, is as good as endless. */
export function countable(amounts: Readonly<Record<string, number>>): Record<string, number> {
	return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, Math.min(amount, MAX_TASKS)]));
}

/** A list such as `cpu=8,mem=16G,gres/gpu=2`, in the model's words. */
export function tresOf(entry: Entry, name: string): Pick<Limit, 'slots' | 'hosts' | 'mem' | 'billing' | 'resources'> {
	const text = entry.read(name, 'a list such as cpu=8,mem=16G', list =>
		list.split(',').every(item => /^[^=]+=\d+(\.\d+)?[KMGTP]?$/i.test(item)) ? list : undefined,
	);
	if (text === undefined) return {};
	const {cpus, nodes, megabytes, gres, licences} = parseTres(text);
	const billing = parseCount(/(?:^|,)billing=([^,]+)/i.exec(text)?.[1] ?? '');
	// A job's zero says nothing, but a cap's shuts the resource off.
	const zeros = [...text.matchAll(/(?:gres|license)\/([^=,]+)=0(?![^,])/g)].map(([, key]) => [resourceName(key), 0]);
	const resources = countable({...Object.fromEntries(zeros), ...gres, ...licences});
	return {
		...(cpus !== undefined && {slots: Math.min(cpus, MAX_TASKS)}),
		...(nodes !== undefined && {hosts: Math.min(nodes, MAX_TASKS)}),
		...(megabytes !== undefined && {mem: megabytes}),
		...(billing !== undefined && {billing: Math.min(billing, MAX_TASKS)}),
		...(Object.keys(resources).length > 0 && {resources}),
	};
}

const modelNames = new Map([
	['cpu', 'slots'],
	['mem', 'mem'],
	['node', 'hosts'],
	['billing', 'billing'],
]);

/** The model's name for `cpu` or `gres/gpu:a100`. Undefined for what no job here holds, such as energy. */
function trackedName(key: string): string | undefined {
	const own = /^(?:gres|license)\/(.+)/i.exec(key)?.[1];
	return own ? resourceName(own) : modelNames.get(key.toLowerCase());
}

/** A list such as `CPU=1.0,Mem=0.25G,GRES/gpu=2`: what one unit of each resource, or one MB, weighs. */
export function weightsOf(entry: Entry, name: string): Record<string, number> | undefined {
	return entry.read(name, 'a list such as CPU=1.0,Mem=0.25G', () => {
		const weights = new Map<string, number>();
		for (const item of entry.list(name)) {
			const [, key, digits, unit] = /^([^=]+)=(-?(?:\d{1,15}\.?\d*|\.\d+))([KMGTP])?$/i.exec(item) ?? [];
			if (!key) return undefined;
			const resource = trackedName(key);
			const power = unit ? 'KMGTP'.indexOf(unit.toUpperCase()) + (resource === 'mem' ? -1 : 1) : 0;
			if (resource && resource !== 'billing') weights.set(resource, Number(digits) / 1024 ** power);
		}
		return Object.fromEntries(weights);
	});
}
