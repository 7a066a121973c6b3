import {readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {program} from './support/program.js';

const licenses = readFileSync(join(dirname(program), 'licenses.txt'), 'utf8');
const readJson = path => JSON.parse(readFileSync(path, 'utf8'));

test.each([
	['yargs-parser, in meow', /Name: yargs-parser[\s\S]{0,900}Permission to use, copy, modify/],
	['jStat, in Plot', /Copyright \(c\) 2013 jStat[\s\S]{0,200}Permission is hereby granted/],
	['quickselect, in d3-array', /Copyright 2018 Vladimir Agafonkin/],
	['XRegExp, in css-select', /Steven Levithan/],
	['Yoga, which has no licence file', /^yoga-layout \d[\s\S]{0,200}Copyright \(c\) Meta Platforms/m],
])('the licences cover %s', (_, notice) => expect(licenses).toMatch(notice));

test.each(['ink', 'ink-table'])('%s is pinned, since the build patches it', name => {
	const {version} = readJson(`node_modules/${name}/package.json`);
	for (const manifest of [readJson('package.json'), readJson('package-lock.json').packages['']])
		expect(manifest.devDependencies[name]).toBe(version);
});
