import {accumulates} from '../../model/caps.js';
import {leastAsked} from '../place/caps.js';
import type {JobClass} from '../queue/job-class.js';

/** For a class that is within its caps: how much more of any of them could be used before it is not. −1 if unknown. */
export function marginOf({kind, choices, limit}: JobClass): number {
	if (kind.shapingCaps.length > 0 || choices.length !== 1) return -1;
	const [{option, counts}] = choices;
	let margin = Infinity;
	for (const cap of kind.caps) {
		if (cap.isRunMinutes || cap.sharers) return -1;
		// One is kept back against rounding.
		if (accumulates(cap))
			margin = Math.min(margin, cap.most - cap.used[0] - leastAsked(cap, option, counts.least, limit, 0) - 1);
	}
	return margin;
}
