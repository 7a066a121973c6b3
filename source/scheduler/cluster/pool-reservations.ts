enum Entry {
	Host,
	From,
	Until,
	Amount,
	/** What is left at `From`, after every reservation and start so far. Availability only ever drops at such a time. */
	Slack,
	/** The host's previous reservation; 0 if none. */
	Next,
	Size,
}

/** This round's reservations of one resource, chained by host. Numbers in one array, as they are made every round. */
export class PoolReservations {
	private readonly latest: Int32Array;
	private entries = new Float64Array(16 * Entry.Size);
	private end: number = Entry.Size;

	constructor(hostCount: number) {
		this.latest = new Int32Array(hostCount);
	}

	clear(): void {
		for (let at = Entry.Size; at < this.end; at += Entry.Size) this.latest[this.entries[at + Entry.Host]] = 0;
		this.end = Entry.Size;
	}

	/** `level` is what the host has at `from`, reservations aside. Returns what it is left with. */
	add(host: number, from: number, until: number, amount: number, level: number): number {
		const slack = this.least(host, level, from, from) - amount;
		this.tighten(host, from, until, amount);
		if (this.end === this.entries.length) {
			const larger = new Float64Array(2 * this.end);
			larger.set(this.entries);
			this.entries = larger;
		}
		const {entries, end} = this;
		entries[end + Entry.Host] = host;
		entries[end + Entry.From] = from;
		entries[end + Entry.Until] = until;
		entries[end + Entry.Amount] = amount;
		entries[end + Entry.Slack] = slack;
		entries[end + Entry.Next] = this.latest[host];
		this.latest[host] = end;
		this.end += Entry.Size;
		return slack;
	}

	remove(host: number, from: number, until: number, amount: number): void {
		const {entries} = this;
		let at = this.latest[host];
		const isIt = () =>
			entries[at + Entry.From] === from && entries[at + Entry.Until] === until && entries[at + Entry.Amount] === amount;
		while (at !== 0 && !isIt()) at = entries[at + Entry.Next];
		entries[at + Entry.Amount] = 0;
		entries[at + Entry.Slack] = Infinity;
		this.tighten(host, from, until, -amount);
	}

	/** Something more is taken for this time, and leaves less at each reservation that begins within it. */
	tighten(host: number, from: number, until: number, amount: number): void {
		const {entries} = this;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Entry.Next] | 0) {
			if (entries[at + Entry.From] >= from && entries[at + Entry.From] < until) entries[at + Entry.Slack] -= amount;
		}
	}

	/** When the next of a host's reservations ends; `Infinity` if none does. */
	nextEnd(host: number, after: number): number {
		const {entries} = this;
		let next = Infinity;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Entry.Next] | 0) {
			if (entries[at + Entry.Until] > after) next = Math.min(next, entries[at + Entry.Until]);
		}
		return next;
	}

	/**
	 * The last moment from `from` to `until` at which a host is found short of `needed`; −Infinity if it never is.
	 * `level` is as for `least`.
	 */
	lastShort(host: number, level: number, needed: number, from: number, until: number): number {
		const {entries} = this;
		let amount = level;
		let last = -Infinity;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Entry.Next] | 0) {
			const begins = entries[at + Entry.From];
			if (begins > from) {
				if (begins < until && begins > last && entries[at + Entry.Slack] < needed) last = begins;
			} else if (entries[at + Entry.Until] > from) amount -= entries[at + Entry.Amount];
		}
		return last < from && amount < needed ? from : last;
	}

	/** The least that a host has from `from` to `until`, given that it has `level` at `from`, reservations aside. */
	least(host: number, level: number, from: number, until: number): number {
		const {entries} = this;
		let amount = level;
		let trough = Infinity;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Entry.Next] | 0) {
			if (entries[at + Entry.From] > from) {
				if (entries[at + Entry.From] < until) trough = Math.min(trough, entries[at + Entry.Slack]);
			} else if (entries[at + Entry.Until] > from) amount -= entries[at + Entry.Amount];
		}
		return Math.min(amount, trough);
	}
}
