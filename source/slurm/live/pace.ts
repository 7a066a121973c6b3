/** Asking takes at most this share of the time, so that a busy controller is given room. */
const ASKING_SHARE = 1 / 10;
const LONGEST_BACK_OFF_SECONDS = 300;

/** Seconds to wait after a poll that took `took` seconds, and was the last of `failures` to fail in a row. */
export function pauseAfter(every: number, took: number, failures: number): number {
	const backOff = Math.max(took / ASKING_SHARE, every * 2 ** (failures - 1));
	return Math.max(every, Math.min(Math.floor(backOff), LONGEST_BACK_OFF_SECONDS));
}
