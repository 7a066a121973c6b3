import {numberStart} from './hostlist.js';
import type {Hosts} from './hosts.js';
import {appendHost, type Placement, RANGE, sharesOf} from './placement.js';

/** Host names taken apart once, so that a range of hosts is spelled without reading each of them. */
interface Spellings {
	readonly prefixes: readonly string[];
	readonly numbers: readonly string[];
	/** The last host whose number counts on from this one's. */
	readonly runEnds: Int32Array;
}

const spellingsByHosts = new WeakMap<Hosts, Spellings>();

function spellingsOf(hosts: Hosts): Spellings {
	return spellingsByHosts.get(hosts) ?? spell(hosts);
}

function spell(hosts: Hosts): Spellings {
	const prefixes: string[] = [];
	const numbers = hosts.names.map((name, host) => {
		const prefix = name.slice(0, numberStart(name));
		prefixes.push(host > 0 && prefix === prefixes[host - 1] ? prefixes[host - 1] : prefix);
		return name.slice(prefix.length);
	});
	const runEnds = new Int32Array(hosts.count);
	for (let host = hosts.count - 1; host >= 0; host--) {
		const next = numbers[host] && String(Number(numbers[host]) + 1).padStart(numbers[host].length, '0');
		runEnds[host] =
			next && numbers[host + 1] === next && prefixes[host + 1] === prefixes[host] ? runEnds[host + 1] : host;
	}
	const spellings = {prefixes, numbers, runEnds};
	spellingsByHosts.set(hosts, spellings);
	return spellings;
}

/** `node[01-02]:4 node03:2`: in allocation order, merging only neighbours with the same prefix and count. */
function formatRanges(ranges: ArrayLike<number>, hosts: Hosts): string {
	const {prefixes, numbers, runEnds} = spellingsOf(hosts);
	let text = '';
	// The word being made: its first and last host, the tasks on each, and its numbers if it has several.
	let first = -1;
	let last = -1;
	let tasks = 0;
	let list = '';
	const word = () => (first === last ? `${hosts.names[first]}:${tasks}` : `${prefixes[first]}[${list}]:${tasks}`);
	for (let at = 0; at < ranges.length; at += RANGE) {
		for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host = last + 1) {
			const runEnd = Math.min(runEnds[host], end - 1);
			const run = runEnd === host ? numbers[host] : `${numbers[host]}-${numbers[runEnd]}`;
			if (ranges[at + 2] === tasks && prefixes[host] === prefixes[first] && run && list) list += `,${run}`;
			else {
				if (first >= 0) text += `${word()} `;
				first = host;
				tasks = ranges[at + 2];
				list = run;
			}
			last = runEnd;
		}
	}
	return first < 0 ? '' : text + word();
}

/** As `formatRanges`, with each host once, since the parts of a compound request may share one. */
export function formatPlacement(placement: Placement, hosts: Hosts): string {
	if (placement.ranges[placement.ranges.length - 1] === 0) return formatRanges(placement.ranges, hosts);
	const ranges: number[] = [];
	for (const [host, tasks] of sharesOf(placement)) appendHost(ranges, host, tasks, 0);
	return formatRanges(ranges, hosts);
}

/** Takes a text in pieces, so that one who wants bytes need make no string. */
interface Speller {
	piece(text: string): void;
	number(value: number): void;
}

/** As a recording has them: one word for each run of neighbouring hosts. */
export function spellHosts(ranges: ArrayLike<number>, hosts: Hosts, out: Speller): void {
	const {prefixes, numbers, runEnds} = spellingsOf(hosts);
	for (let at = 0; at < ranges.length; at += RANGE) {
		for (let host = ranges[at], end = host + ranges[at + 1]; host < end; ) {
			const last = Math.min(runEnds[host], end - 1);
			if (at > 0 || host > ranges[0]) out.piece(' ');
			if (last > host) {
				out.piece(prefixes[host]);
				out.piece('[');
				out.piece(numbers[host]);
				out.piece('-');
				out.piece(numbers[last]);
			} else out.piece(hosts.names[host]);
			out.piece(last > host ? ']:' : ':');
			out.number(ranges[at + 2]);
			host = last + 1;
		}
	}
}

export function formatRuns(ranges: ArrayLike<number>, hosts: Hosts): string {
	let text = '';
	const add = (piece: string | number) => {
		text += piece;
	};
	spellHosts(ranges, hosts, {piece: add, number: add});
	return text;
}
