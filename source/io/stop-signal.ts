/** Until the result is called, a signal to stop waits for the task in hand, and then for `cleanUp`. */
export function onStopSignal(cleanUp: () => void, signals: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP']) {
	function release(): void {
		for (const signal of signals) process.off(signal, stop);
	}
	function stop(signal: NodeJS.Signals): void {
		cleanUp();
		release();
		process.kill(process.pid, signal);
	}
	for (const signal of signals) process.on(signal, stop);
	return release;
}
