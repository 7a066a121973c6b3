// docs/contributing.md says how each kind of block is marked. The library's and the tutorial's have tests of their own.
import {spawnSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import GithubSlugger from 'github-slugger';
import {describe, expect, test} from 'vitest';
import {parseCommandLine} from '../../source/commands/command-line.js';
import {flags} from '../../source/commands/flags.js';
import {subcommands} from '../../source/commands/table.js';
import {commands} from '../../source/debugger/commands/list.js';
import {formats} from '../../source/formats/formats.js';
import {mainReasons} from '../../source/model/reason.js';
import {xceSim} from '../support/program.js';
import {completed, readersFolder} from './folder.js';
import {blocks, commandsIn, tokensOf} from './pages.js';

const bash = (script, folder) => spawnSync('bash', ['--norc', '-eo', 'pipefail', '-c', script], {...folder, input: ''});
const callsIn = text => commandsIn(text).filter(([program]) => program === 'xce-sim');

/** A test for each block that is chosen, of which there must be one. */
function eachBlock(name, isChosen, check) {
	const chosen = blocks.filter(isChosen);
	describe(name, () => {
		if (chosen.length === 0) throw new Error(`no block is found for "${name}"`);
		for (const block of chosen) test(block.title, () => check(block, readersFolder()));
	});
}

function succeeded({status, stdout, stderr}) {
	expect(status, stdout + stderr).toBe(0);
	return stdout;
}

/** What a transcript types after `prompt`, and a pattern for all that it shows as printed. */
function transcript(text, prompt) {
	const lines = text.split('\n');
	const literal = piece => piece.replace(/[^\w ]/g, '\\$&');
	const patternOf = line => (line === '…' ? '(?:.*\\n)*' : `${line.split('…').map(literal).join('.*')}\\n`);
	const shown = lines.filter(line => !line.startsWith(prompt));
	return {
		typed: lines.flatMap(line => (line.startsWith(prompt) ? `${line.slice(prompt.length)}\n` : [])).join(''),
		shown: new RegExp(`^${shown.map(patternOf).join('')}$`),
	};
}

function isDebuggerScript({page, language, text}) {
	const [firstWord] = commandsIn(text)[0] ?? [];
	return (
		page !== 'docs/tutorial.md' && ['', 'text'].includes(language) && commands.some(({name}) => name === firstWord)
	);
}

eachBlock(
	'commands succeed',
	({language, needs, text}) => language === 'sh' && !needs && callsIn(text).length > 0,
	({text}, folder) => succeeded(bash(text, folder)),
);

eachBlock(
	'commands that need what is not here are well formed',
	({needs, text}) => needs && callsIn(text).length > 0,
	({text}) => {
		for (const [, ...words] of callsIn(text)) expect(parseCommandLine(words, () => true).kind).toBe('call');
	},
);

eachBlock(
	'commands print what is shown',
	({language, needs}) => language === 'console' && !needs,
	({text}, folder) => {
		const {typed, shown} = transcript(text, '$ ');
		expect(bash(`exec 2>&1\n${typed}`, folder).stdout).toMatch(shown);
	},
);

eachBlock(
	'the debugger prints what is shown',
	({repl}) => repl,
	({text, repl}, folder) => {
		const {typed, shown} = transcript(text, '(xce) ');
		expect(succeeded(xceSim(['repl', repl], {...folder, input: typed}))).toMatch(shown);
	},
);

eachBlock("the debugger's scripts run", isDebuggerScript, ({text}, folder) =>
	succeeded(xceSim(['repl', 'log.swf'], {...folder, input: text})),
);

eachBlock(
	'scenarios replay, and leave no job pending',
	({language}) => language === 'yaml',
	({text}) => {
		const summary = JSON.parse(succeeded(xceSim(['run', '-', '--json'], {input: completed(text)})));
		expect(summary.stillPending).toEqual({});
	},
);

eachBlock(
	'requests are met',
	({requests}) => requests,
	({text}) => {
		const jobs = text.split('\n').map(request => ({request, tasks: 8, runtime: 60}));
		const input = completed(`shared: {matlab: 1}\njobs: ${JSON.stringify(jobs)}`);
		expect(JSON.parse(succeeded(xceSim(['run', '-', '--json'], {input}))).started).toBe(jobs.length);
	},
);

eachBlock(
	'recordings verify',
	({file}) => file?.endsWith('.replay'),
	({file}, folder) => expect(succeeded(xceSim(['verify', file], folder))).toContain('\n0 mismatches'),
);

describe('what the pages name exists', () => {
	const spans = tokensOf('codespan');
	const named = [...spans, ...blocks.filter(({language, repl}) => language !== 'js' && !repl)].flatMap(({page, text}) =>
		commandsIn(text).map(words => ({page, words})),
	);

	test('links, and their headings', () => {
		const anchorsOf = path => {
			const slugger = new GithubSlugger();
			return tokensOf('heading').flatMap(({page, text}) => (page === path ? slugger.slug(text) : []));
		};
		const broken = tokensOf('link', 'image').filter(({page, href}) => {
			if (URL.canParse(href)) return false;
			const [file, anchor] = href.split('#');
			const path = file ? join(dirname(page), file) : page;
			return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
		});
		expect(broken.map(({page, href}) => `${page}: ${href}`)).toEqual([]);
	});

	test('paths in the project', () => {
		const paths = spans.filter(({text}) => /^(source|test|fixtures|scripts|bench|docs|examples)\/[\w./-]+$/.test(text));
		expect(paths.filter(({text}) => !existsSync(text)).map(({page, text}) => `${page}: ${text}`)).toEqual([]);
	});

	test('npm scripts', () => {
		const {scripts} = JSON.parse(readFileSync('package.json', 'utf8'));
		const runs = named.filter(({words: [program, verb]}) => program === 'npm' && verb === 'run');
		expect(runs.filter(({words}) => !scripts[words[2]])).toEqual([]);
	});

	test('flags, of the command that they stand with', () => {
		const others = [
			'apt-get',
			'g++',
			'git',
			'npm',
			'npx',
			'sacct',
			'sacctmgr',
			'sbatch',
			'scontrol',
			'squeue',
			'sshare',
		];
		const ofScripts = ['bench/speed.js', 'bench/exact.js', 'scripts/screenshot.js'].flatMap(path =>
			Array.from(readFileSync(path, 'utf8').matchAll(/(\w+): {type: /g), match => match[1]),
		);
		const unknown = named.flatMap(({page, words}) => {
			const own = others.includes(words[0])
				? words.slice(words.includes('--') ? words.indexOf('--') : Infinity)
				: words;
			const command = subcommands.find(({name}) => name === own[own[0] === 'xce-sim' ? 1 : 0]);
			const known = ['help', 'version', ...(command?.flags ?? [...Object.keys(flags), ...ofScripts])];
			const used = own.flatMap(word => /^--([a-z][\w-]*)/.exec(word)?.[1] ?? []);
			return used.filter(flag => !known.includes(flag)).map(flag => `${page}: --${flag} in ${words.join(' ')}`);
		});
		expect(unknown).toEqual([]);
	});
});

describe('the pages leave out', () => {
	const missingFrom = (page, names) => names.filter(name => !readFileSync(page, 'utf8').includes(`\`${name}`));

	test('no page', () => {
		const linked = tokensOf('link', 'image').flatMap(({page, href}) => (page === 'README.md' ? href : []));
		expect(readdirSync('docs').filter(name => name.endsWith('.md') && !linked.includes(`docs/${name}`))).toEqual([]);
	});

	test('no flag', () => {
		const words = new Set(tokensOf('codespan', 'code').flatMap(({text}) => text.split(/\s/)));
		expect(Object.keys(flags).filter(flag => !words.has(`--${flag}`))).toEqual([]);
	});

	test.each([
		['subcommand', 'docs/commands.md', subcommands.map(({name}) => name)],
		['format', 'docs/formats.md', formats.map(({name}) => name)],
		['pending reason', 'docs/scheduling.md', mainReasons],
	])('no %s', (_, page, names) => expect(missingFrom(page, names)).toEqual([]));
});
