import {formatTime} from '../../base/clock.js';
import {InputError} from '../../base/errors.js';
import {parseDuration} from '../../base/units.js';
import type {Work} from '../../base/work.js';
import {shareOf, timeOf, wholeNumber} from '../arguments.js';
import type {Command} from '../command.js';
import {firstWord} from '../command-line.js';
import type {Debugger} from '../debugger.js';

/** A screen shows where the replay stands; plain lines have to say it. */
function sayPlace(debug: Debugger): void {
	if (debug.console.showsLog) debug.console.print(debug.place);
}

function* gotoShare(debug: Debugger, text: string): Work {
	const {round} = debug.engine;
	yield* debug.gotoProgress(shareOf(debug, text));
	// One round can end more jobs than the share asked for, and going back must still move.
	if (text.startsWith('-') && round > 0 && debug.engine.round >= round) yield* debug.gotoRound(round - 1);
}

export const moveCommands: Command[] = [
	{
		name: 'step',
		aliases: ['s'],
		usage: '[N]',
		summary: 'Run the next round, or N rounds',
		group: 'Move',
		repeats: true,
		run(debug, rest) {
			const round = debug.engine.round + wholeNumber(rest, 'a number of rounds', 1);
			return debug.advance({position: {round, events: 0}}, 'stepping');
		},
	},
	{
		name: 'next',
		aliases: ['n'],
		usage: '[N]',
		summary: 'Apply the next event, or N events',
		group: 'Move',
		repeats: true,
		run: (debug, rest) => debug.advance({events: wholeNumber(rest, 'a number of events', 1)}, 'stepping'),
	},
	{
		name: 'continue',
		aliases: ['c'],
		usage: '',
		summary: 'Run to the next stop, or to the end',
		group: 'Move',
		run: debug => debug.advance({}, 'running'),
	},
	{
		name: 'until',
		usage: 'TIME',
		summary: 'Run through everything up to a time: 2h, +30m, "day 2 09:00"',
		examples: ['until +30m', 'until 2025-03-03 18:00'],
		group: 'Move',
		*run(debug, rest) {
			const time = timeOf(debug, rest);
			const {now, workload} = debug.engine;
			const when = () => formatTime(time, workload.calendar);
			const advice = `+${rest} counts from now, and goto can go back`;
			if (time < now && time === parseDuration(rest))
				throw new InputError(`${rest} on the log's clock, ${when()}, has passed; ${advice}`);
			if (time < now) throw new InputError(`${when()} has passed; goto can go back to it`);
			const {stops} = debug;
			yield* debug.advance({time}, 'running');
			if (debug.engine.isComplete || stops !== debug.stops) return;
			debug.timeline.ranTo = time;
			sayPlace(debug);
		},
	},
	{
		name: 'back',
		aliases: ['b'],
		usage: '[N]',
		summary: 'Go back one round, or N rounds',
		group: 'Move',
		repeats: true,
		*run(debug, rest) {
			const {round, events} = debug.engine;
			const count = wholeNumber(rest, 'a number of rounds', 1);
			if (round === 0 && events === 0) return debug.console.print('already at the beginning');
			if (count > 0) yield* debug.gotoRound(Math.max(0, round + Math.sign(events) - count));
			sayPlace(debug);
		},
	},
	{
		name: 'reverse-continue',
		aliases: ['rc'],
		usage: '',
		summary: 'Run backwards to the last stop, or to the beginning',
		group: 'Move',
		run: debug => debug.reverse(),
	},
	{
		name: 'goto',
		usage: 'round N | TIME | N%',
		summary: 'Jump to a round, a time or a share of the replay, past or future',
		examples: ['goto round 120', 'goto 11:30', 'goto 40%', 'goto -5%'],
		group: 'Move',
		*run(debug, rest) {
			const [word, number] = firstWord(rest);
			if (word && 'round'.startsWith(word)) yield* debug.gotoRound(wholeNumber(number, 'a round'));
			else if (rest.endsWith('%')) yield* gotoShare(debug, rest);
			else {
				const time = timeOf(debug, rest);
				yield* debug.gotoTime(time);
				debug.timeline.ranTo = time;
			}
			if (debug.engine.isComplete) debug.console.print(`replay complete ${debug.place}`);
			else sayPlace(debug);
		},
	},
];
