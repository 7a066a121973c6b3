import type {Work} from '../base/work.js';
import {SLICE_MILLISECONDS} from '../engine/slices.js';

/** The same work, yielding only once it has run for a few milliseconds: soon enough for a key, seldom enough to be cheap. */
export function* inSlices<Result>(work: Work<Result>): Work<Result> {
	try {
		for (let began = performance.now(); ;) {
			const step = work.next();
			if (step.done) return step.value;
			if (performance.now() - began < SLICE_MILLISECONDS) continue;
			yield;
			began = performance.now();
		}
	} finally {
		work.return(undefined as Result);
	}
}
