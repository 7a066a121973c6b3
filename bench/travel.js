// node travel.js FILE POLICY, once bundled: plays a log to its end in the debugger, then goes back into it many times.
// Prints the seconds of the slowest move, with what a screen then asks for, and the MB that playing added.
// They are elapsed seconds, which a person waits: CPU time would count V8's compiling and sweeping on other threads.

import {finish} from '../source/base/work.js';
import {Debugger} from '../source/debugger/debugger.js';
import {hostsView} from '../source/debugger/views/hosts.js';
import {loadWorkload} from '../source/workload/load.js';

const PLACES = 60;
const LOG_ROWS = 25;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

function megabytesInUse() {
	globalThis.gc();
	const {heapUsed, arrayBuffers} = process.memoryUsage();
	return (heapUsed + arrayBuffers) / 2 ** 20;
}

const [path, policy] = process.argv.slice(2);
const debug = new Debugger(await loadWorkload({path, policy}), {print() {}, warn() {}, showsLog: false});
const {timeline, engine} = debug;

function secondsFor(command) {
	const began = performance.now();
	finish(debug.execute(command));
	timeline.logAndReasons(LOG_ROWS);
	const [pending] = engine.state.waiting.ranges;
	if (pending) timeline.turnOf(pending[0]);
	hostsView(timeline, {job: pending?.[0]});
	return (performance.now() - began) / 1000;
}

const before = megabytesInUse();
const began = engine.now;
secondsFor('continue');
const {round: rounds, now: ended} = engine;
const commands = Array.from({length: PLACES}, (_, index) => {
	const share = ((index + 1) * GOLDEN_RATIO) % 1;
	const place = index % 2 ? Math.round(began + share * (ended - began)) : `round ${Math.round(share * rounds)}`;
	return [`goto ${place}`, 'back'];
});
const slowest = Math.max(...commands.flat().map(secondsFor));
console.log(slowest, megabytesInUse() - before);
