import type {Command} from '../command.js';
import type {Scene} from '../scene.js';
import {idleLines} from '../tables/idle.js';
import {limitLines} from '../tables/limits.js';
import {reservationLines} from '../tables/reservations.js';
import {shareLines} from '../tables/shares.js';

const tableCommand = (name: string, linesOf: (scene: Scene) => string[], summary: string): Command => ({
	name: `info ${name}`,
	usage: '',
	summary,
	group: 'Look',
	run: ({timeline, console}) => console.print(linesOf(timeline)),
});

export const tableCommands: Command[] = [
	{
		name: 'info idle',
		usage: '[RESOURCE]',
		summary: 'Why free slots, or free units of another resource, are not in use',
		group: 'Look',
		run: ({timeline, console}, rest) => console.print(idleLines(timeline, rest || undefined)),
	},
	tableCommand('limits', limitLines, "Each limit's holders, their use, and how many jobs it is stopping"),
	tableCommand('shares', shareLines, 'The tree of accounts and users, with shares, usage and fair-share factors'),
	tableCommand(
		'reservations',
		reservationLines,
		'What the last round reserved for pending jobs, and the windows to come',
	),
];
