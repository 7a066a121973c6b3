// Runs every fixtures/cases/FOLDER/NAME.expect, which says what the program does with the file NAME.* beside it:
//
//   $ run --jobs -     a command; the file goes in after its first word
//   < step             a line of its standard input
//   ? 2                its exit status (0 if not given)
//   ~ REGEX            found in its output;  ! REGEX  not found;  a leading (?i) ignores case
//   = KEY JSON         a key of the JSON that it prints
//   job_id,start       any other line: CSV, compared with its own on these columns, job by job; 60±5 allows 55 to 65
import {readdirSync, readFileSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {parse} from 'csv-parse/sync';
import {expect, test} from 'vitest';
import {xceSim} from './support/program.js';

const root = 'fixtures/cases';
const stackTrace = /\n\s+at .*\.[cm]?[jt]sx?:\d+:\d+/;

function stepsOf(text) {
	const steps = [];
	for (const line of text.split(/\r?\n/)) {
		if (line.startsWith('$ ')) steps.push({command: line.slice(2), lines: []});
		else if (line && !line.startsWith('#')) steps.at(-1).lines.push(line);
	}
	return steps;
}

const toRegExp = pattern => (pattern.startsWith('(?i)') ? new RegExp(pattern.slice(4), 'i') : new RegExp(pattern));

function rowsById(csv, columns) {
	const rows = parse(csv, {columns: true});
	return Object.fromEntries(
		rows.map(row => [row.job_id, Object.fromEntries(columns.map(column => [column, row[column]]))]),
	);
}

function isNear(wanted, got) {
	const [middle, margin] = wanted?.split('±') ?? [];
	return margin !== undefined && got !== '' && Math.abs(got - middle) <= Number(margin);
}

function checkStep(folder, file, {command, lines}) {
	const marked = mark => lines.filter(line => line.startsWith(`${mark} `)).map(line => line.slice(2));
	const [verb, ...rest] = command.split(/ +/);
	const input = marked('<')
		.map(line => `${line}\n`)
		.join('');
	const {status, stdout, stderr} = xceSim([verb, file, ...rest], {cwd: folder, input, timeout: 30_000});
	const output = stdout + stderr;

	expect(status, `${command}: ${stderr}`).toBe(Number(marked('?')[0] ?? 0));
	for (const pattern of marked('~')) expect(output, command).toMatch(toRegExp(pattern));
	for (const pattern of [...marked('!').map(toRegExp), stackTrace]) expect(output, command).not.toMatch(pattern);
	for (const line of marked('=')) {
		const [, key, json] = line.match(/^(\S+) (.*)$/);
		expect(JSON.parse(stdout)[key], `${command}: ${key}`).toEqual(JSON.parse(json));
	}
	const csv = lines.filter(line => !/^[<?~!=] /.test(line));
	if (csv.length === 0) return;
	const columns = csv[0].split(',');
	const [got, wanted] = [stdout, csv.join('\n')].map(text => rowsById(text, columns));
	for (const [id, row] of Object.entries(got))
		for (const column of columns) if (isNear(wanted[id]?.[column], row[column])) row[column] = wanted[id][column];
	expect(got, command).toEqual(wanted);
}

const cases = readdirSync(root, {recursive: true}).filter(path => path.endsWith('.expect'));

test.each(cases.sort())('%s', {timeout: 60_000}, path => {
	const folder = join(root, dirname(path));
	const stem = basename(path, 'expect');
	const file = readdirSync(folder).find(name => name.startsWith(stem) && name !== basename(path));
	const steps = stepsOf(readFileSync(join(root, path), 'utf8'));
	expect(steps).not.toEqual([]);
	for (const step of steps) checkStep(folder, file, step);
});
