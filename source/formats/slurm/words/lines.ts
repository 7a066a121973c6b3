import {unlessRefused} from '../../../base/errors.js';
import {printable, shellWord} from '../../../base/text.js';
import {type Site, slurmSchedulerOf} from '../../../model/site.js';
import type {SlurmLines} from '../../../model/slurm-lines.js';
import {assignmentOf} from '../../scenario/assignment.js';
import {assigned} from '../../scenario/settings.js';
import type {ClusterText} from '../cluster/entry.js';
import {Facts} from '../cluster/facts.js';
import {clusterReaderFor} from '../cluster/readers.js';
import {isTres, limitWords} from './limits.js';
import {ownersOf} from './owners.js';
import {slurmWords, wordAt} from './table.js';
import {itemsOf, keyOf, type Word} from './word.js';

interface Difference {
	readonly word: Word;
	readonly owner: string;
	readonly before: string | undefined;
	readonly after: string | undefined;
}

/** A site, and by word the lists that were last written whole, with the items that a site does not keep. */
interface Side {
	readonly site: Site;
	readonly lists: ReadonlyMap<Word, string>;
}

function settingOf(word: Word, owner: string, {site, lists}: Side): string | undefined {
	const {items} = word;
	const value = word.read?.(site, owner);
	if (!items || value === undefined) return value;
	const own = new Map(itemsOf(value).map(item => [keyOf(item), item]));
	const kept = itemsOf(lists.get(word) ?? '').flatMap(
		item => own.get(keyOf(item)) ?? (!items.isSimulated(item) || items.stays?.(item, site) ? item : []),
	);
	return [...new Set([...kept, ...own.values()])].join();
}

function differences(from: Side, to: Side): Difference[] {
	return slurmWords.flatMap(word => {
		// Without multifactor priority, its settings are left as they stand.
		if (from.site.priority && !to.site.priority && /^(Priority(?!Type)|FairShare)/.test(word.name) && !word.of)
			return [];
		const owners = word.of ? ownersOf(to.site, word.of).map(({name}) => name) : [''];
		return owners
			.map(owner => ({word, owner, before: settingOf(word, owner, from), after: settingOf(word, owner, to)}))
			.filter(({before, after}) => before !== after);
	});
}

const wordFor = (path = '') => unlessRefused(() => wordAt(path))?.word;

function withList({lists}: Side, text: string): Side['lists'] {
	const {path, value} = assignmentOf(text);
	const word = wordFor(path);
	return word?.items ? new Map([...lists, [word, value.replace(/["']/g, '')]]) : lists;
}

const confWord = (text: string) => (/^[\w.+@:-]+$/.test(text) ? text : JSON.stringify(printable(text)));

function commandOf({word, owner, before = '', after = ''}: Difference): string {
	const kept = new Set(itemsOf(after).map(keyOf));
	const cleared = isTres(word.name) ? itemsOf(before).filter(item => !kept.has(keyOf(item))) : [];
	const value = [...itemsOf(after), ...cleared.map(item => `${item.split('=')[0]}=-1`)].join();
	const words = ['sacctmgr', 'modify', `${word.of}`, 'where', `name=${owner}`, 'set', `${word.name}=${value}`];
	return words.map(printable).map(shellWord).join(' ');
}

/**
 * What to tell Slurm to make these changes to a site, which was read from `texts` and then given `settings`.
 * Undefined if Slurm has words for none of them, or if neither the site nor the changes have to do with Slurm.
 */
export function slurmLinesFor(
	site: Site,
	changes: readonly string[],
	texts: readonly ClusterText[] = [],
	settings: readonly string[] = [],
): SlurmLines | undefined {
	const slurmTexts = texts.filter(({text}) => clusterReaderFor(text));
	const isTyped = changes.some(text => wordFor(assignmentOf(text).path));
	if (!isTyped && slurmTexts.length === 0 && !slurmSchedulerOf(site)) return undefined;
	const facts = new Facts(slurmTexts, 'UTC');
	const read = facts.hasSettings ? slurmWords.filter(({items}) => items) : [];
	let base: Side = {site, lists: new Map(read.map(word => [word, facts.settings.text(word.name) ?? '']))};
	for (const text of settings) base = {site, lists: withList(base, text)};

	const leftOut: string[] = [];
	let other = base;
	for (const text of changes) {
		const assignment = assignmentOf(text);
		// A whole list or mapping may hold more than Slurm has words for.
		const changed = /^\s*[[{]/.test(assignment.value)
			? undefined
			: unlessRefused(() => assigned(other.site, [assignment]));
		const next = {site: {...other.site, ...changed}, lists: withList(other, text)};
		const found = changed ? differences(other, next) : [];
		const isSaid = found.length > 0 || (changed && wordFor(assignment.path));
		if (isSaid && found.every(({after}) => after !== undefined)) other = next;
		else leftOut.push(text);
	}

	const all = differences(base, other);
	if (all.length === 0) return undefined;
	const capsAccounts = all.some(({word}) => word.of !== 'partition' && limitWords.includes(word));
	if (capsAccounts && facts.hasSettings && !facts.settings.says('AccountingStorageEnforce', /limits|safe|all/))
		leftOut.push('AccountingStorageEnforce=limits, without which Slurm enforces no limit of an account or a QOS');
	const conf = all.filter(({word}) => !word.of);
	const partitions = Map.groupBy(
		all.filter(({word}) => word.of === 'partition'),
		({owner}) => owner,
	);
	const pair = ({word, after}: Difference) => printable(`${word.name}=${after}`);
	return {
		conf: conf.map(pair),
		partitions: [...partitions].map(([name, own]) => [`PartitionName=${confWord(name)}`, ...own.map(pair)].join(' ')),
		commands: all.filter(({word}) => word.of && word.of !== 'partition').map(commandOf),
		partial: conf.filter(({word}) => word.items && !other.lists.has(word)).map(({word}) => word.name),
		leftOut,
	};
}
