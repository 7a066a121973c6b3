// The worker thread, which runs the debugger.
import {type MessagePort, parentPort, workerData} from 'node:worker_threads';
import {createBirpc} from 'birpc';
import {InputError} from '../../base/errors.js';
import type {Arrangement} from '../../debugger/views/list/job-list.js';
import type {GroupColumn, JobColumn, ListName, Viewport} from '../../debugger/views/types.js';
import type {Viewer} from '../../debugger/views/viewer.js';
import {type InputSpec, loadWorkload} from '../../workload/load.js';
import {Player} from './player.js';
import type {OpenSheet, Reply, ScreenCalls, Source} from './protocol.js';
import {Publisher} from './publisher.js';

const port = parentPort as MessagePort;
let receive: (message: unknown) => void;
let player: Player;

/** What the screen can ask of the player. Calls take effect in the order made. */
export type PlayerCalls = typeof calls;

const calls = {
	setViewport(viewport: Viewport, sheet?: OpenSheet) {
		player.sheet = sheet;
		player.viewer.show(viewport);
		publisher.changed(true);
	},
	move: (list: ListName, by: number) => player.inTurn(() => player.viewer.move(list, by)),
	pick: (list: ListName, place: number) => player.inTurn(() => player.viewer.pick(list, place)),
	arrange: (how: Arrangement) => player.inTurn(() => player.viewer.list.arrange(how)),
	sortBy: (column: JobColumn | GroupColumn) => player.inTurn(() => player.viewer.list.sortBy(column)),
	filter: (text: string, isDraft?: boolean) => player.answerInTurn(() => player.viewer.list.setFilter(text, isDraft)),
	leave: () => player.inTurn(() => player.viewer.list.leave()),
	openRow: () =>
		new Promise<ReturnType<Viewer['openRow']>>(resolve => player.inTurn(() => resolve(player.viewer.openRow()))),
	openHost: () => player.answerInTurn(() => player.viewer.openHost()),
	visitRound: () => player.perform(() => player.viewer.visitRound()),
	seek(share: number) {
		player.stop();
		return player.perform(() => player.debug.gotoProgress(share));
	},
	visitTime: (time: number) => player.perform(() => player.viewer.visitTime(time)),
	visitWait: () => player.perform(() => player.viewer.visitWait()),
	trySuggestion: (place: number) => player.trySuggestion(place),
	run: (line: string) => player.perform(() => player.debug.execute(line)),
	/** What the last word of `line` could become. */
	complete: (line: string) => player.debug.complete(line).map(whole => whole.slice(whole.lastIndexOf(' ') + 1)),
	togglePlay: () => player.togglePlay(),
	changeSpeed: (notches: number) => player.changeSpeed(notches),
	stop: () => player.stop(),
};

const screen = createBirpc<ScreenCalls, PlayerCalls>(calls, {
	post: message => port.postMessage(message),
	on(listener) {
		receive = listener;
	},
	timeout: -1,
});
const publisher = new Publisher(
	() => screen.show(player.frame()),
	() => player.isBusy,
);

const listener = {changed: (urgent: boolean) => publisher.changed(urgent), tell: (reply: Reply) => screen.tell(reply)};

async function openFile(spec: InputSpec): Promise<Player> {
	let reported = 0;
	const workload = await loadWorkload(spec, ({bytes, total = Infinity}) => {
		if (bytes / total < reported + 0.05) return;
		reported = bytes / total;
		screen.loading.asEvent(reported);
	});
	return new Player(workload, listener);
}

async function goToOpening(line: string): Promise<void> {
	const {failed, lines} = await player.perform(() => player.debug.execute(line));
	if (failed) screen.refuse.asEvent(lines.join(' '), {});
}

try {
	const source: Source = workerData;
	player = await ('watch' in source ? (await import('./attach.js')).attach(source.watch, listener) : openFile(source));
	if ('opening' in source && source.opening) void goToOpening(source.opening);
	// Until now the port has kept the calls that were made while the file was read.
	port.on('message', message => receive(message));
} catch (error) {
	if (!(error instanceof InputError)) throw error;
	screen.refuse.asEvent(error.problem, error.place);
}
