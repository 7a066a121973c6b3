import type {Work} from '../base/work.js';
import {type Engine, Next} from './engine.js';

export const SLICE_MILLISECONDS = 6;
const MOST_STEPS_A_SLICE = 32;

/** How many steps the next slice has, given the last: fewer when they are slow, so that the work can always be stopped. */
export function stepsAfter(steps: number, milliseconds: number): number {
	return milliseconds > SLICE_MILLISECONDS ? 1 : Math.min(2 * steps, MOST_STEPS_A_SLICE);
}

/** Runs an engine to its end, or until `isWanted` says no. It is asked before each step, whose time is `nextTime`. */
export function* runWhile(engine: Engine, isWanted: (next: Next) => boolean = () => true): Work {
	for (let steps = 1, began = performance.now(); runSlice(engine, isWanted, steps); began = performance.now()) {
		steps = stepsAfter(steps, performance.now() - began);
		yield;
	}
}

function runSlice(engine: Engine, isWanted: (next: Next) => boolean, steps: number): boolean {
	for (let step = 0; step < steps; step++) {
		const next = engine.peek();
		if (next === Next.End || !isWanted(next)) return false;
		engine.perform(next);
	}
	return true;
}
