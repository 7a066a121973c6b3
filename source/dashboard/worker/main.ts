// The engine's thread.
import {type MessagePort, parentPort, workerData} from 'node:worker_threads';
import {createBirpc} from 'birpc';
import {InputError} from '../../base/errors.js';
import {type InputSpec, loadWorkload} from '../../workload/load.js';
import {Player} from './player.js';
import type {EngineCalls, Reply, ScreenCalls, Source} from './protocol.js';
import {Publisher} from './publisher.js';

const port = parentPort as MessagePort;
let receive: (message: unknown) => void;
let player: Player;

const calls: EngineCalls = {
	setShowing(showing, sheet) {
		player.sheet = sheet;
		player.viewer.show(showing);
		publisher.changed(true);
	},
	move: (list, by) => player.inTurn(() => player.viewer.move(list, by)),
	pick: (list, place) => player.inTurn(() => player.viewer.pick(list, place)),
	arrange: how => player.inTurn(() => player.viewer.list.arrange(how)),
	sortBy: column => player.inTurn(() => player.viewer.list.sortBy(column)),
	filter: (text, isDraft) => player.look(() => player.viewer.list.setFilter(text, isDraft)),
	leave: () => player.inTurn(() => player.viewer.list.leave()),
	openRow: () => new Promise(resolve => player.inTurn(() => resolve(player.viewer.openRow()))),
	openHost: () => player.look(() => player.viewer.openHost()),
	visitRound: () => player.perform(() => player.viewer.visitRound()),
	seek(share) {
		player.stop();
		return player.perform(() => player.debug.gotoProgress(share));
	},
	visitTime: time => player.perform(() => player.viewer.visitTime(time)),
	visitWait: () => player.perform(() => player.viewer.visitWait()),
	trySuggestion: place => player.trySuggestion(place),
	run: line => player.perform(() => player.debug.execute(line)),
	complete: line => player.debug.complete(line).map(whole => whole.slice(whole.lastIndexOf(' ') + 1)),
	togglePlay: () => player.togglePlay(),
	changeSpeed: notches => player.changeSpeed(notches),
	stop: () => player.stop(),
};

const screen = createBirpc<ScreenCalls, EngineCalls>(calls, {
	post: message => port.postMessage(message),
	on(listener) {
		receive = listener;
	},
	timeout: -1,
});
const publisher = new Publisher(
	() => screen.show(player.snapshot()),
	() => player.isBusy,
);

const listener = {changed: (urgent: boolean) => publisher.changed(urgent), tell: (reply: Reply) => screen.tell(reply)};

async function openFile(spec: InputSpec): Promise<Player> {
	let told = 0;
	const workload = await loadWorkload(spec, ({bytes, total = Infinity}) => {
		if (bytes / total < told + 0.05) return;
		told = bytes / total;
		screen.loading.asEvent(told);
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
