/** Work that yields often, so that whoever drives it can answer keys, or give it up. */
export type Work<Result = void> = Generator<void, Result, void>;

export function finish<Result>(work: Work<Result>): Result {
	for (;;) {
		const step = work.next();
		if (step.done) return step.value;
	}
}
