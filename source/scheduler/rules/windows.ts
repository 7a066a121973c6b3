import {firstPassing} from '../../base/search.js';
import {Accounts} from '../../model/accounts.js';
import type {JobProfile} from '../../model/jobs.js';
import type {Site, Window} from '../../model/site.js';
import type {Bitset} from '../cluster/bitset.js';

const MOST_KNOWN_SETS = 256;

/** The maintenance windows that keep some jobs out. */
export class BlockingWindows {
	readonly key: string;
	/** By when they begin. */
	private readonly windows: readonly Window[];
	private readonly hostsOf: (window: Window) => Bitset;
	private readonly begins: Float64Array;
	/** In order of time. */
	private readonly ends: Float64Array;
	/** By the hosts that were asked about, then by how many windows have begun and how many have ended. */
	private readonly known = new WeakMap<Bitset, Map<number, Bitset>>();

	constructor(key: string, windows: readonly Window[], hostsOf: (window: Window) => Bitset) {
		this.key = key;
		this.windows = windows.toSorted((a, b) => a.from - b.from);
		this.hostsOf = hostsOf;
		this.begins = Float64Array.from(this.windows, ({from}) => from);
		this.ends = Float64Array.from(windows, ({to}) => to).sort();
	}

	touches(from: number, until: number): boolean {
		return countBelow(this.begins, until) > this.endedBy(from);
	}

	/** Those that a job running for this time would run into. */
	during(from: number, until: number): Window[] {
		return this.windows.filter(window => window.from < until && window.to > from);
	}

	/** The hosts of `base` that such a job may use. Mostly the same set again while the same windows are in its way. */
	allowed(base: Bitset, from: number, until: number): Bitset {
		const begun = countBelow(this.begins, until);
		const ended = this.endedBy(from);
		if (begun <= ended) return base;
		let sets = this.known.get(base);
		if (!sets || sets.size === MOST_KNOWN_SETS) {
			sets = new Map();
			this.known.set(base, sets);
		}
		const key = begun * this.ends.length + ended;
		let allowed = sets.get(key);
		if (allowed) return allowed;
		allowed = base.slice();
		for (const hosts of this.during(from, until).map(this.hostsOf))
			for (let word = 0; word < allowed.length; word++) allowed[word] &= ~hosts[word];
		sets.set(key, allowed);
		return allowed;
	}

	nextEnd(after: number): number {
		return this.ends[this.endedBy(after)] ?? Infinity;
	}

	/** The first time after `now` at which a job of this length, if it started then, would run into another window. */
	nextContact(now: number, length: number): number {
		return (this.begins[countBelow(this.begins, now + length)] ?? Infinity) - (length === Infinity ? 0 : length) + 1;
	}

	private endedBy(time: number): number {
		return firstPassing(0, this.ends.length, at => this.ends[at] > time);
	}
}

const countBelow = (sorted: Float64Array, time: number) => firstPassing(0, sorted.length, at => sorted[at] >= time);

/** A site's maintenance windows and advance reservations. */
export class Windows {
	private readonly all: readonly Window[];
	private readonly accounts: Accounts;
	private readonly hostsIn: (hostList: string) => Bitset;
	private readonly windowSets = new Map<string, BlockingWindows>();

	constructor(site: Site, hostsIn: (hostList: string) => Bitset) {
		this.all = site.maintenance ?? [];
		this.accounts = new Accounts(site.accounts);
		this.hostsIn = hostsIn;
	}

	/** Those that such a job must start in, by when they begin; one that recurs has several. Undefined if it is free. */
	confining({reservation}: JobProfile): Window[] | undefined {
		const own = this.all.filter(({name, entry}) => name === reservation && (entry === 'named' || entry === 'magnetic'));
		return own.length > 0 ? own.sort((a, b) => a.from - b.from) : undefined;
	}

	/** Undefined if none keeps such a job out. */
	blocking(profile: JobProfile): BlockingWindows | undefined {
		if (this.all.length === 0) return undefined;
		const line = this.accounts.lineOf(profile);
		const isFor = ({users, accounts}: Window) =>
			users?.includes(profile.user) || accounts?.some(account => line.includes(account));
		const admits = (window: Window) =>
			(profile.reservation !== '' && window.name === profile.reservation) ||
			((window.entry === undefined || window.entry === 'magnetic') && isFor(window));
		const bars = this.all.map(window => !admits(window));
		const key = bars.map(Number).join('');
		if (!bars.includes(true)) return undefined;
		if (!this.windowSets.has(key)) {
			this.windowSets.set(
				key,
				new BlockingWindows(
					key,
					this.all.filter((_, index) => bars[index]),
					({hosts = ''}) => this.hostsIn(hosts),
				),
			);
		}
		return this.windowSets.get(key);
	}
}
