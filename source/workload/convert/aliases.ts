import {getOrInsert} from '../../base/maps.js';

/** Gives each name a stem and a number, in the order first asked for. A name has one alias, whatever else it names. */
export class Aliases {
	private readonly given = new Map([['', '']]);
	private readonly counts = new Map<string, number>();
	private readonly taken: ReadonlySet<string>;

	/** No alias is one of the `originals`, which would read as a name that was kept. */
	constructor(originals: readonly string[]) {
		this.taken = new Set(originals.map(name => name.replace(/\d+$/, '')).filter((stem, at) => stem !== originals[at]));
	}

	of(kind: string, name: string, width = 0): string {
		return getOrInsert(this.given, name, () => {
			let stem = kind;
			while (this.taken.has(stem)) stem += 'x';
			const number = (this.counts.get(kind) ?? 0) + 1;
			this.counts.set(kind, number);
			return stem + String(number).padStart(width, '0');
		});
	}
}
