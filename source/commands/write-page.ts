import {createHash} from 'node:crypto';
import {readFileSync, statSync} from 'node:fs';
import manifest from '../../package.json' with {type: 'json'};
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {plural} from '../base/units.js';
import {beginningWith, claimOutput} from '../io/output-file.js';
import type {Origin} from '../report/page.js';
import type {Invocation} from './invocation.js';
import {say, writeOutput} from './output.js';
import {pageCommand} from './shell-command.js';

/** Every page begins so, and hardly another. */
const page = beginningWith(
	`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
	'a page',
);

export const isPagePath = (path?: string): boolean => /\.html?$/i.test(path ?? '');

/** Refuses before a long replay what would be refused after it. */
export function checkPagePath(flag: string, path: string): void {
	if (!isPagePath(path)) throw new InputError(`${flag} must end in .html, not ${quoted(path)}`);
	claimOutput(path, page);
}

function describeInput(path: string): string {
	if (path === '-') return 'standard input';
	if (!statSync(path, {throwIfNoEntry: false})?.isFile()) return path;
	const bytes = readFileSync(path);
	return `${path}, ${plural(bytes.length, 'byte')}, SHA-256 ${createHash('sha256').update(bytes).digest('hex')}`;
}

/** `more` are inputs besides FILE and `--cluster`. */
export async function writePage(
	path: string,
	name: string,
	call: Invocation,
	draw: (origin: Origin) => string,
	more: readonly string[] = [],
): Promise<void> {
	const paths = [...call.args, ...(call.flags.cluster ?? []), ...more];
	const inputs = [...(call.args.length === 0 ? ['the bundled demo'] : []), ...paths.map(describeInput)];
	await writeOutput(path, [draw({command: pageCommand(name, call), inputs, version: manifest.version})]);
	if (path !== '-') say(`Wrote ${path}.`);
}
