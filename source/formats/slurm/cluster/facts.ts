import {quoted} from '../../../base/text.js';
import {type ClusterText, Entry, type Kind} from './entry.js';
import {clusterReaderFor, clusterReaders} from './readers.js';

/** All that Slurm's files say, whatever order they were given in. */
export class Facts {
	readonly settings: Entry;
	/** Sentences about what was assumed or left out. */
	readonly notes: string[] = [];
	/** Settings that bear on scheduling and have no effect here. */
	readonly unmodelled = new Set<string>();
	private entries: Entry[];

	constructor(
		texts: readonly ClusterText[],
		readonly timeZone: string,
		revise = (entries: Entry[], _source: ClusterText) => entries,
	) {
		const readers = texts.map(({text}) => clusterReaderFor(text));
		this.entries = clusterReaders
			.toReversed()
			.flatMap(reader =>
				texts.flatMap((text, index) => (readers[index] === reader ? revise(reader.read(text), text) : [])),
			);
		this.settings = this.all('settings').reduce((sum, entry) => sum.with(entry), new Entry('settings', {}));
		this.keepOneCluster();
	}

	/** Without slurm.conf or `scontrol show config` there is no telling what is switched on. */
	get hasSettings(): boolean {
		return this.entries.some(({kind}) => kind === 'settings');
	}

	/** The less believed come first. */
	all(kind: Kind): Entry[] {
		return this.entries.filter(entry => entry.kind === kind);
	}

	/** One entry for each name, with all that is said of it. */
	named(kind: Kind, nameOf = (entry: Entry) => entry.name): Entry[] {
		const merged = new Map<string, Entry>();
		for (const entry of this.all(kind)) merged.set(nameOf(entry), merged.get(nameOf(entry))?.with(entry) ?? entry);
		return [...merged.values()];
	}

	/** An accounting database may serve several. */
	private keepOneCluster(): void {
		const clusterOf = (entry: Entry) => entry.text('Cluster')?.toLowerCase();
		const names = new Set(this.entries.flatMap(entry => clusterOf(entry) ?? []));
		if (names.size < 2) return;
		const wanted = this.settings.text('ClusterName')?.toLowerCase();
		const kept = wanted ?? [...names].sort()[0];
		if (!wanted)
			this.notes.push(`sacctmgr lists several clusters and no file gives ClusterName: took ${quoted(kept)}.`);
		this.entries = this.entries.filter(entry => (clusterOf(entry) ?? kept) === kept);
	}
}
