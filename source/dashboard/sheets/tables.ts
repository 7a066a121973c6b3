// What the `info` commands print, kept up to date.
import {idleLines} from '../../debugger/tables/idle.js';
import {limitLines} from '../../debugger/tables/limits.js';
import {reservationLines} from '../../debugger/tables/reservations.js';
import {shareLines} from '../../debugger/tables/shares.js';
import type {Timeline} from '../../debugger/timeline.js';
import {type Line, wrapRow} from '../draw/line.js';
import type {Sheet} from './sheet.js';

const table = (key: string, title: string, does: string, linesOf: (timeline: Timeline) => string[]): Sheet => ({
	key,
	title,
	does,
	rank: 1,
	look: (timeline, {width}) => ({
		detail: 'live',
		lines: linesOf(timeline).flatMap(text => wrapRow(text, width).map((row): Line => [[row]])),
	}),
});

export const limits = table('l', 'Limits', 'show limits, and whom they stop', limitLines);
export const reservations = table('r', 'Reservations', 'show reservations and windows', reservationLines);
export const shares = table('f', 'Fair share', 'show shares, usage and factors', shareLines);
export const idle = table('i', 'Idle', 'show why free slots are not in use', idleLines);
