import {plural} from '../base/units.js';
import {commandOf, type WorkerEntry} from '../engine/launch.js';
import type {State} from '../engine/state.js';

/** `start 4 tasks: ./solve`, or `end 4 tasks: DONE`. */
export function workerText(state: State, entry: WorkerEntry, shorten = (command: string) => command): string {
	const tasks = plural(entry.tasks, 'task');
	if (entry.signal) return `${entry.signal} ${tasks}`;
	if (entry.ending) return `end ${tasks}: ${entry.ending}`;
	const command = commandOf(state, entry);
	if (command !== undefined) return `start ${tasks}${command && `: ${shorten(command)}`}`;
	return `start ${tasks}, launched from ${state.cluster.resources.hosts.names[entry.attempt.placement.ranges[0]]}`;
}
