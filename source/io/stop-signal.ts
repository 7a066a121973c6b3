const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const cleanUps = new Set<(signal: NodeJS.Signals) => void>();

function stop(signal: NodeJS.Signals): void {
	for (const cleanUp of [...cleanUps].reverse()) cleanUp(signal);
	process.off(signal, stop).kill(process.pid, signal);
}

/** Lets Node handle any signal that has come. That takes a whole turn of its event loop, and this may be half way. */
export const hearSignals = () => new Promise(resolve => setImmediate(() => setImmediate(resolve)));

/** Until the result is called, a signal to stop waits for the task in hand, and then for each `cleanUp`, newest first. */
export function onStopSignal(cleanUp: (signal: NodeJS.Signals) => void): () => Promise<void> {
	if (cleanUps.size === 0) for (const signal of signals) process.on(signal, stop);
	cleanUps.add(cleanUp);
	return async () => {
		// A signal that has come but has not been handled would be lost with the listener.
		await hearSignals();
		if (cleanUps.delete(cleanUp) && cleanUps.size === 0) for (const signal of signals) process.off(signal, stop);
	};
}
