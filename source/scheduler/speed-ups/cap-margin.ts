import {accumulates, type Cap} from '../../model/caps.js';
import {leastAsked} from '../place/caps.js';
import type {JobClass} from '../queue/job-class.js';

/** How much more could be used of any of a class's caps, up to the one that it is over, with it still within. −1 if unknown. */
export function marginOf({kind, choices, limit}: JobClass, over?: Cap): number {
	if (kind.shapingCaps.length > 0 || choices.length !== 1) return -1;
	const [{option, counts}] = choices;
	let margin = Infinity;
	for (const cap of kind.caps) {
		if (cap.isRunMinutes || cap.sharers) return -1;
		if (cap === over) break;
		// One is kept back against rounding.
		if (accumulates(cap))
			margin = Math.min(margin, cap.most - cap.used[0] - leastAsked(cap, option, counts.least, limit, 0) - 1);
	}
	return margin;
}
