import {type BigIntStats, fstatSync, statSync} from 'node:fs';
import {InputError} from '../base/errors.js';

/** Each file that this thread reads or is to write. The dashboard's worker does both for itself. */
const roles = new Map<string, 'input' | 'output'>();

/** Whether the command line has `--force`. */
export const replacing = {isForced: false};

/** What `path` leads to, if anything; `-` stands for the descriptor. */
export function statsOf(path: string, descriptorOfDash: 0 | 1): BigIntStats | undefined {
	const options = {bigint: true, throwIfNoEntry: false} as const;
	return path === '-' ? fstatSync(descriptorOfDash, options) : statSync(path, options);
}

/** The same under every name and link. */
export const identityOf = ({dev, ino}: BigIntStats) => `${dev}:${ino}`;

const overInput = (file: string) => new InputError('will not write over the input', {file});

/** Whatever opens an input says so here, so that it is never an output, whichever of the two is named first. */
export function noteInput(path: string): void {
	const stats = statsOf(path, 0);
	if (!stats?.isFile()) return;
	if (roles.get(identityOf(stats)) === 'output') throw overInput(path);
	roles.set(identityOf(stats), 'input');
}

export function refuseInput(path: string, existing: BigIntStats): void {
	if (roles.get(identityOf(existing)) === 'input') throw overInput(path);
}

export function noteOutput(path: string, identity: string): void {
	if (roles.get(identity) === 'output') throw new InputError('two outputs cannot go to the same place', {file: path});
	roles.set(identity, 'output');
}
