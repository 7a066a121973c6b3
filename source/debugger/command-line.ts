import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {Phase} from '../engine/state.js';
import {slurmPaths} from '../formats/slurm/words/table.js';
import {jobName} from '../model/job-ids.js';
import type {Command} from './command.js';
import type {Debugger} from './debugger.js';

const COMPLETIONS = 40;

/** Without its quotes, if it is all in quotes, as a shell would have it. Quotes inside a condition or a value stay. */
export function unquoted(text: string): string {
	const quotedWord = /"([^"]*)"|'([^']*)'/g;
	return text.replace(quotedWord, '').trim() ? text : text.replace(quotedWord, '$1$2').trim();
}

export function firstWord(text: string): [word: string, rest: string] {
	const [, word, rest] = /^(\S*)\s*([\s\S]*)$/.exec(text.trim()) as RegExpExecArray;
	return [unquoted(word), unquoted(rest)];
}

/** The one of `names` that a word is, or is the only prefix of. `what` names them in a message. */
export function resolveWord<Name extends string>(word: string, names: readonly Name[], what: string): Name {
	const lower = word.toLowerCase();
	const exact = names.find(name => name.toLowerCase() === lower);
	const matches = exact ? [exact] : names.filter(name => name.toLowerCase().startsWith(lower));
	if (word && matches.length === 1) return matches[0];
	if (!word) throw new InputError(`expected ${what}: ${names.join(', ')}`);
	if (matches.length > 1) throw new InputError(`${quoted(word)} could be ${matches.join(' or ')}`);
	throw new InputError(`${quoted(word)} is not ${what}${didYouMean(word, names) || `; try ${names.join(', ')}`}`);
}

const wordsAt = (commands: readonly Command[], index: number) => [
	...new Set(commands.map(({name}) => name.split(' ')[index])),
];

/** The commands that begin with a word, its alias or its unique prefix. */
export function familyOf(commands: readonly Command[], word: string): Command[] {
	const aliased = commands.find(({aliases}) => aliases?.includes(word))?.name.split(' ')[0];
	const head = aliased ?? resolveWord(word, wordsAt(commands, 0), 'a command');
	return commands.filter(({name}) => name.split(' ')[0] === head);
}

export function resolveLine(commands: readonly Command[], line: string): {command: Command; rest: string} {
	const [word, rest] = firstWord(line);
	const family = familyOf(commands, word);
	const [head, isFamily] = family[0].name.split(' ');
	if (!isFamily) return {command: family[0], rest: family[0].keepsQuotes ? line.replace(/^\s*\S*\s*/, '') : rest};
	const [second, others] = firstWord(rest);
	const name = `${head} ${resolveWord(second, wordsAt(family, 1), `a kind of ${head}`)}`;
	return {command: family.find(command => command.name === name) as Command, rest: others};
}

/** Pending jobs first, then running ones. */
function jobNames({engine}: Debugger, prefix: string): string[] {
	const {jobs, phases} = engine.state;
	const names: string[] = [];
	for (const phase of [Phase.Pending, Phase.Running]) {
		for (
			let job = phases.indexOf(phase);
			job >= 0 && names.length < COMPLETIONS;
			job = phases.indexOf(phase, job + 1)
		) {
			const name = jobName(jobs, job);
			if (name.startsWith(prefix)) names.push(name);
		}
	}
	return names;
}

function candidatesAfter(commands: readonly Command[], before: string, prefix: string, debug: Debugger): string[] {
	if (!before.trim()) return wordsAt(commands, 0);
	const [word, rest] = firstWord(before);
	const family = familyOf(commands, word);
	if (!rest && family[0].name.includes(' ')) return wordsAt(family, 1);
	const {name, usage} = resolveLine(commands, before).command;
	if (name === 'set') return slurmPaths(debug.engine.state.site);
	const {hosts, declaredPools} = debug.engine.state.cluster.resources;
	return [
		...(usage.match(/\b[a-z][a-z-]*\b/g) ?? []),
		...(usage.includes('COMMAND') ? wordsAt(commands, 0) : []),
		...(usage.includes('JOB') ? jobNames(debug, prefix) : []),
		...(usage.includes('HOST') ? hosts.names : []),
		...(usage.includes('RESOURCE') ? declaredPools.map(pool => pool.name) : []),
	];
}

export function completeLine(commands: readonly Command[], line: string, debug: Debugger): string[] {
	const prefix = (/\S*$/.exec(line) as RegExpExecArray)[0];
	const before = line.slice(0, line.length - prefix.length);
	try {
		const words = candidatesAfter(commands, before, prefix, debug).filter(word => word.startsWith(prefix));
		return [...new Set(words)].slice(0, COMPLETIONS).map(word => before + word);
	} catch (error) {
		if (error instanceof InputError) return [];
		throw error;
	}
}
