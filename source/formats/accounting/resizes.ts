import {compressHostList, expandHostList} from '../../base/hostlist.js';
import type {JobBuilder} from '../../model/job-builder.js';
import {endings} from '../../model/jobs.js';

/** The node lists of a log, by their indices in its texts. */
interface Lists {
	textOf(index: number): string;
	indexOf(text: string): number;
}

/**
 * Each row of a resized job has all that it held until the next. Where it shrank, this makes the last row the whole job,
 * from its submission, and leaves each other row with what was given back at its end. Else they follow one another.
 */
export function joinResized(builder: JobBuilder, rows: readonly number[], lists: Lists): void {
	const {submit, begin, recordedStart, recordedTasks, recordedHosts, runtime, limit, profile, ending, id} =
		builder.columns;
	const [first] = rows;
	const hosts = rows.map(row => new Set(recordedHosts[row] ? expandHostList(lists.textOf(recordedHosts[row])) : []));
	const ends = rows.map(row => recordedStart[row] + runtime[row]);
	const shrinks = rows.every(
		(row, at) => at === 0 || (recordedTasks[row] < recordedTasks[rows[at - 1]] && hosts[at].isSubsetOf(hosts[at - 1])),
	);
	for (const [at, row] of rows.entries()) {
		if (at > 0) {
			recordedStart[row] = shrinks ? recordedStart[first] : ends[at - 1];
			submit[row] = shrinks ? submit[first] : ends[at - 1];
			begin[row] = shrinks ? begin[first] : 0;
			runtime[row] = Math.max(ends[at] - recordedStart[row], 0);
			limit[row] = Math.max(limit[row], runtime[row]);
		}
		const isLast = at === rows.length - 1;
		if (!isLast) ending[row] = endings.indexOf('DONE');
		if (!shrinks) continue;
		const own = isLast ? hosts[at] : hosts[at].difference(hosts[at + 1]);
		if (!isLast) recordedTasks[row] -= recordedTasks[rows[at + 1]];
		if (!isLast && own.size > 0) recordedHosts[row] = lists.indexOf(compressHostList([...own]));
		builder.setTasks(row, recordedTasks[row], recordedTasks[row]);
		const fields = builder.profiles[profile[row]];
		const together = fields.together || String(id[first]);
		profile[row] = builder.profile({...fields, minHosts: own.size, maxHosts: own.size, together});
	}
}
