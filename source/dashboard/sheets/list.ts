import type {Scene} from '../../debugger/scene.js';
import {idleLines} from '../../debugger/tables/idle.js';
import {limitLines} from '../../debugger/tables/limits.js';
import {reservationLines} from '../../debugger/tables/reservations.js';
import {shareLines} from '../../debugger/tables/shares.js';
import {type Line, wrapRow} from '../draw/line.js';
import {plan} from './plan.js';
import type {Sheet} from './sheet.js';

/** What an `info` command prints, kept up to date. */
const table = (key: string, title: string, does: string, linesOf: (scene: Scene) => string[]): Sheet => ({
	key,
	title,
	does,
	rank: 1,
	view: (scene, {width}) => ({
		detail: 'live',
		lines: linesOf(scene).flatMap(text => wrapRow(text, width).map((row): Line => [[row]])),
	}),
});

/** Each gets its key, its hint, and its line in the help and the manual from here. */
export const sheets: readonly Sheet[] = [
	plan,
	table('l', 'Limits', 'show limits, and whom they stop', limitLines),
	table('r', 'Reservations', 'show reservations and windows', reservationLines),
	table('f', 'Fair share', 'show shares, usage and factors', shareLines),
	table('i', 'Idle', 'show why free slots are not in use', idleLines),
];
