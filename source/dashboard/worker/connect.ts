import {Worker} from 'node:worker_threads';
import {type BirpcReturn, createBirpc} from 'birpc';
import type {PlayerCalls} from './main.js';
import type {ScreenCalls, Source} from './protocol.js';

export type RemotePlayer = Pick<BirpcReturn<PlayerCalls, ScreenCalls>, keyof PlayerCalls>;

/** Starts the worker thread on an input. `died` hears of any fault in it. */
export function connect(spec: Source, screen: ScreenCalls, died: (error: unknown) => void) {
	// The build puts every file in one folder.
	const worker = new Worker(new URL('./dashboard-worker.js', import.meta.url), {workerData: spec});
	worker.on('error', died);
	const player: RemotePlayer = createBirpc<PlayerCalls, ScreenCalls>(screen, {
		post: message => worker.postMessage(message),
		on: listener => worker.on('message', listener),
		timeout: -1,
	});
	return {player, disconnect: () => worker.terminate()};
}
