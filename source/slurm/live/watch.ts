import {setTimeout as sleep} from 'node:timers/promises';
import {InputError} from '../../base/errors.js';
import {formatDuration} from '../../base/units.js';
import type {Workload} from '../../model/workload.js';
import {askWithin} from './ask.js';
import {pauseAfter} from './pace.js';
import {Survey} from './survey.js';

/** All that it takes to watch the cluster, as plain data that can be sent to a worker. */
export interface WatchSpec {
	/** Seconds between polls, while Slurm answers promptly. */
	readonly every: number;
	/** Seconds that one command may take. */
	readonly timeout: number;
	/** The Unix time at which the history begins. */
	readonly from: number;
	readonly timeZone: string;
}

export type Link = 'live' | 'slow' | 'lost';

export interface Poll {
	readonly link: Link;
	/** All that has been seen so far. Absent if Slurm did not answer. */
	readonly workload?: Workload;
	/** What the user has not been told yet. */
	readonly remarks: readonly string[];
}

/** Looks once, which must succeed, and then for as long as `later` is read, whatever becomes of Slurm. */
export async function watch({every, timeout, from, timeZone}: WatchSpec) {
	const survey = new Survey(askWithin(timeout), from, timeZone);
	const told = new Set<string>();
	let failures = 0;
	let pause = every;

	async function poll() {
		const began = performance.now();
		const isFirst = !survey.hasLooked;
		await survey.look({isAfresh: failures > 0});
		// The first look fetches the history too, so it says nothing of how busy Slurm is.
		pause = isFirst ? every : pauseAfter(every, (performance.now() - began) / 1000, 0);
		const remarks = [...(failures > 0 ? ['Slurm answers again.'] : []), ...survey.gaps.filter(gap => !told.has(gap))];
		for (const gap of survey.gaps) told.add(gap);
		failures = 0;
		return {link: pause > every ? 'slow' : 'live', workload: survey.live(), remarks} as const;
	}

	function lost(error: unknown): Poll {
		if (!(error instanceof InputError)) throw error;
		pause = pauseAfter(every, 0, ++failures);
		return {link: 'lost', remarks: [`${error.message}; asking again in ${formatDuration(pause)}`]};
	}

	async function* later(): AsyncGenerator<Poll> {
		for (;;) {
			await sleep(pause * 1000);
			yield await poll().catch(lost);
		}
	}

	return {first: await poll(), later: later()};
}
