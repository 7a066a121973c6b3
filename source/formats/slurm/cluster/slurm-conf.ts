import {existsSync} from 'node:fs';
import {basename, dirname, isAbsolute, join, resolve} from 'node:path';
import {InputError, type Place} from '../../../base/errors.js';
import {quoted} from '../../../base/text.js';
import {readScript} from '../../../io/text-file.js';
import {type ClusterReader, Entry, type Field, type Kind, linesOf} from './entry.js';
import {addField, entryKinds} from './pairs.js';

const MAX_INCLUDES = 1000;

/** Lines without their comments, joined where one ends in a backslash. */
function* statementsOf(lines: readonly string[], file: string): Generator<[text: string, place: Place]> {
	for (let index = 0; index < lines.length;) {
		const place = {file, line: index + 1};
		let text = '';
		for (let continues = true; continues && index < lines.length;) {
			const line = lines[index++].replace(/(?<!\\)#.*/s, '').trimEnd();
			continues = line.endsWith('\\');
			text += continues ? line.slice(0, -1) : line;
		}
		if (text.trim()) yield [text.trim(), place];
	}
}

function fieldsOf(statement: string, place: Place): Field[] {
	const fields: Field[] = [];
	// After a space, a word with "=" in it is the next key, unless the line has only one: "Key = a=1,b=2".
	const pair = /([a-z][\w.]*)\s*[+-]?=(?:\s*"([^"]*)"|\s+(?=\w+=)(?<!^\w+\s*=\s+)|\s*(\S*))\s*/iy;
	while (pair.lastIndex < statement.length) {
		const rest = pair.lastIndex;
		const match = pair.exec(statement);
		if (!match) throw new InputError(`expected KEY=VALUE, not ${quoted(statement.slice(rest))}`, place);
		fields.push({key: match[1], value: match[2] ?? match[3] ?? '', place});
	}
	return fields;
}

class ConfReader {
	readonly entries: Entry[] = [];
	private readonly defaults = new Map<Kind, Entry>();
	private readonly files = new Set<string>();
	private clusterName = '';

	read(lines: readonly string[], file: string): void {
		this.files.add(resolve(file));
		let isAtTop = true;
		for (const [statement, place] of statementsOf(lines, file)) {
			const included = /^include\s+"?(.*[^"])"?$/i.exec(statement)?.[1];
			const isPrompt = isAtTop && !statement.includes('=') && /[$%>] |\]$/.test(statement);
			if (included) this.include(included, file, place);
			else if (!isPrompt) this.add(fieldsOf(statement, place), place);
			isAtTop = false;
		}
	}

	private add(fields: readonly Field[], place: Place): void {
		const key = fields[0].key.toLowerCase();
		if (key === 'frontendname') return;
		const kind = entryKinds.get(key) ?? 'settings';
		const own = new Entry(kind, place);
		for (const field of fields) addField(own, field);
		const entry = this.defaults.get(kind)?.with(own) ?? own;
		if (kind !== 'settings' && entry.name.toUpperCase() === 'DEFAULT') this.defaults.set(kind, entry);
		else this.entries.push(entry);
		this.clusterName = entry.text('ClusterName') ?? this.clusterName;
	}

	/** A copy made elsewhere keeps its neighbours, so the file beside it comes before one at an absolute path. */
	private include(spelled: string, from: string, place: Place): void {
		const wanted = spelled.replaceAll('%c', this.clusterName);
		const beside = (path: string) => join(dirname(from), path);
		const path = (isAbsolute(wanted) ? [beside(basename(wanted)), wanted] : [beside(wanted)]).find(existsSync);
		const refuse = (cause: string) => new InputError(`cannot include ${quoted(wanted)}: ${cause}`, place);
		if (path === undefined) throw refuse('no such file; put a copy of it beside this one');
		if (this.files.has(resolve(path))) throw refuse('it has been read already');
		if (this.files.size > MAX_INCLUDES) throw refuse(`${MAX_INCLUDES} files is the limit`);
		this.read(readScript(path, 'a cluster file'), path);
	}
}

/** Slurm reads topology.conf from the folder of slurm.conf. */
function switchesBeside(file: string, entries: readonly Entry[]): Entry[] {
	const path = join(dirname(file), 'topology.conf');
	if (!entries.some(entry => entry.says('TopologyPlugin', /tree/)) || !existsSync(path)) return [];
	const reader = new ConfReader();
	reader.read(readScript(path, 'a cluster file'), path);
	return reader.entries
		.filter(({kind}) => kind === 'switch')
		.map(entry => entry.with(new Entry('nearby switch', entry.place)));
}

/** Also topology.conf, and what `scontrol show topology` prints. */
export const slurmConf: ClusterReader = {
	recognises: head =>
		/^[ \t]*(?:(?:ClusterName|SlurmctldHost|ControlMachine|NodeName|NodeSet|DownNodes|PartitionName|SwitchName|Licenses|(?:Scheduler|Select|Priority|Preempt|AccountingStorage)\w+)[ \t]*=|Include[ \t]+[^\s:]+[ \t]*$)/im.test(
			head,
		),
	read({file, text}) {
		const reader = new ConfReader();
		reader.read(linesOf(text), file);
		return [...reader.entries, ...switchesBeside(file, reader.entries)];
	},
};
