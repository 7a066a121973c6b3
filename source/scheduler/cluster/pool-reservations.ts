enum Hold {
	Host,
	From,
	Until,
	Amount,
	/** What is left at `From`, after every hold and start so far. Availability only ever drops at such a time. */
	Slack,
	/** The host's previous hold; 0 if none. */
	Next,
	Size,
}

/** This round's reservations of one resource, chained by host. Numbers in one array, as they are made every round. */
export class PoolReservations {
	private readonly latest: Int32Array;
	private entries = new Float64Array(16 * Hold.Size);
	private end: number = Hold.Size;

	constructor(hostCount: number) {
		this.latest = new Int32Array(hostCount);
	}

	clear(): void {
		for (let at = Hold.Size; at < this.end; at += Hold.Size) this.latest[this.entries[at + Hold.Host]] = 0;
		this.end = Hold.Size;
	}

	/** `level` is what the host has at `from`, holds aside. Returns what it is left with. */
	add(host: number, from: number, until: number, amount: number, level: number): number {
		const slack = this.least(host, level, from, from) - amount;
		this.tighten(host, from, until, amount);
		if (this.end === this.entries.length) {
			const larger = new Float64Array(2 * this.end);
			larger.set(this.entries);
			this.entries = larger;
		}
		const {entries, end} = this;
		entries[end + Hold.Host] = host;
		entries[end + Hold.From] = from;
		entries[end + Hold.Until] = until;
		entries[end + Hold.Amount] = amount;
		entries[end + Hold.Slack] = slack;
		entries[end + Hold.Next] = this.latest[host];
		this.latest[host] = end;
		this.end += Hold.Size;
		return slack;
	}

	remove(host: number, from: number, until: number, amount: number): void {
		const {entries} = this;
		let at = this.latest[host];
		const isIt = () =>
			entries[at + Hold.From] === from && entries[at + Hold.Until] === until && entries[at + Hold.Amount] === amount;
		while (at !== 0 && !isIt()) at = entries[at + Hold.Next];
		entries[at + Hold.Amount] = 0;
		entries[at + Hold.Slack] = Infinity;
		this.tighten(host, from, until, -amount);
	}

	/** Something more is taken for this time, and leaves less at each hold that begins within it. */
	tighten(host: number, from: number, until: number, amount: number): void {
		const {entries} = this;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Hold.Next] | 0) {
			if (entries[at + Hold.From] >= from && entries[at + Hold.From] < until) entries[at + Hold.Slack] -= amount;
		}
	}

	/** When the next of a host's holds ends; `Infinity` if none does. */
	nextEnd(host: number, after: number): number {
		const {entries} = this;
		let next = Infinity;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Hold.Next] | 0) {
			if (entries[at + Hold.Until] > after) next = Math.min(next, entries[at + Hold.Until]);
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
		for (let at = this.latest[host]; at !== 0; at = entries[at + Hold.Next] | 0) {
			const begins = entries[at + Hold.From];
			if (begins > from) {
				if (begins < until && begins > last && entries[at + Hold.Slack] < needed) last = begins;
			} else if (entries[at + Hold.Until] > from) amount -= entries[at + Hold.Amount];
		}
		return last < from && amount < needed ? from : last;
	}

	/** The least that a host has from `from` to `until`, given that it has `level` at `from`, holds aside. */
	least(host: number, level: number, from: number, until: number): number {
		const {entries} = this;
		let amount = level;
		let trough = Infinity;
		for (let at = this.latest[host]; at !== 0; at = entries[at + Hold.Next] | 0) {
			if (entries[at + Hold.From] > from) {
				if (entries[at + Hold.From] < until) trough = Math.min(trough, entries[at + Hold.Slack]);
			} else if (entries[at + Hold.Until] > from) amount -= entries[at + Hold.Amount];
		}
		return Math.min(amount, trough);
	}
}
