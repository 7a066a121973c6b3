import {compressHostList} from '../../base/hostlist.js';
import type {JobRecord} from '../accounting/job-record.js';

/** An opening quote, or a bare word. */
const fieldStart = /\s*("|[^\s"]+)/y;

/** Counted, and never shown: one bad line does not stop a log from opening. */
export class DamagedRecord extends Error {}

/** A record's fields, taken in turn. Older releases end a record early, so text past its end is empty. */
export class Fields {
	private position = 0;

	constructor(private readonly line: string) {}

	text(): string {
		return this.next()?.replaceAll('""', '"') ?? '';
	}

	/** Text that outlives the line: a slice would keep all that was read with it in memory. */
	kept(): string {
		return Buffer.from(this.text()).toString();
	}

	/** Undefined unless it is a whole number above 0, as LSF writes 0 or −1 for none. */
	positive(): number | undefined {
		const text = this.text();
		return /^\d{1,15}$/.test(text) ? Number(text) || undefined : undefined;
	}

	/** A whole number that every release writes. */
	number(): number {
		const text = this.text();
		if (!/^-?\d{1,15}$/.test(text)) throw new DamagedRecord();
		return Number(text);
	}

	skip(count: number): this {
		for (let left = count; left > 0 && this.next() !== undefined; left--);
		return this;
	}

	/** Passes over a count, and that many items of `size` fields. Returns the count. */
	skipList(size = 1): number {
		const count = this.positive() ?? 0;
		this.skip(count * size);
		return count;
	}

	/** A counted list with a host for each slot, or `16*host` for 16. */
	hosts(): Pick<JobRecord, 'nodeList' | 'tasksByHost' | 'allocatedTasks' | 'allocatedHosts'> {
		const slots = new Map<string, number>();
		for (let left = this.number(); left > 0; left--) {
			const [, count = 1, host] = /^(?:(\d{1,9})\*)?(.+)$/.exec(this.text()) ?? [];
			if (!host) throw new DamagedRecord();
			slots.set(host, (slots.get(host) ?? 0) + Number(count));
		}
		if (slots.size === 0) return {};
		const tasksByHost = [...slots.values()];
		return {
			nodeList: Buffer.from(compressHostList([...slots.keys()])).toString(),
			tasksByHost,
			allocatedTasks: tasksByHost.reduce((sum, tasks) => sum + tasks),
			allocatedHosts: slots.size,
		};
	}

	/** Text in quotes, which are doubled inside it; or a bare word. An unclosed quote ends the record. */
	private next(): string | undefined {
		const {line} = this;
		fieldStart.lastIndex = this.position;
		const word = fieldStart.exec(line)?.[1];
		this.position = word ? fieldStart.lastIndex : line.length;
		if (word !== '"') return word;
		const from = this.position;
		let end = line.indexOf('"', from);
		while (end >= 0 && line[end + 1] === '"') end = line.indexOf('"', end + 2);
		this.position = end < 0 ? line.length : end + 1;
		return end < 0 ? undefined : line.slice(from, end);
	}
}
