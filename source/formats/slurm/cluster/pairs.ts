import type {Entry, Field, Kind} from './entry.js';

/** The keys that begin an entry, in slurm.conf and in what scontrol prints. */
export const entryKinds = new Map<string, Kind>([
	['nodename', 'node'],
	['nodeset', 'nodeset'],
	['downnodes', 'outage'],
	['partitionname', 'partition'],
	['reservationname', 'reservation'],
	['switchname', 'switch'],
]);

const synonyms = new Map([
	['procs', 'CPUs'],
	['cputot', 'CPUs'],
	['feature', 'Features'],
	['availablefeatures', 'Features'],
]);

export function addField(entry: Entry, field: Field): void {
	const key = field.key.toLowerCase();
	entry.set(field, entryKinds.get(key) === entry.kind ? 'name' : synonyms.get(key));
}
