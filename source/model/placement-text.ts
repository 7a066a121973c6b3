import {numberStart} from '../base/hostlist.js';
import {getOrInsert} from '../base/maps.js';
import type {Hosts} from './hosts.js';
import {appendHost, forEachHost, type Placement, RANGE, sharesOf} from './placement.js';

/** A part of a host list. Whoever writes it as bytes may keep those here. */
export interface Piece {
	readonly text: string;
	bytes: unknown;
}

const pieceOf = (text: string): Piece => ({text, bytes: undefined});
const [COMMA, SPACE, OPEN, DASH, CLOSE, COLON] = [',', ' ', '[', '-', ']:', ':'].map(pieceOf);

/** Host names taken apart once, so that a range of hosts is spelled without reading each of them. */
interface Spellings {
	readonly prefixes: readonly Piece[];
	readonly numbers: readonly Piece[];
	/** The last host whose number counts on from this one's. */
	readonly runEnds: Int32Array;
}

const spellingsByHosts = new WeakMap<Hosts, Spellings>();

const spellingsOf = (hosts: Hosts) => getOrInsert(spellingsByHosts, hosts, spell);

function spell(hosts: Hosts): Spellings {
	const known = new Map<string, Piece>();
	const prefixes: Piece[] = [];
	const numbers = hosts.names.map(name => {
		const prefix = name.slice(0, numberStart(name));
		prefixes.push(getOrInsert(known, prefix, pieceOf));
		return pieceOf(name.slice(prefix.length));
	});
	const runEnds = new Int32Array(hosts.count);
	for (let host = hosts.count - 1; host >= 0; host--) {
		const {text} = numbers[host];
		const next = text && String(Number(text) + 1).padStart(text.length, '0');
		runEnds[host] =
			next && numbers[host + 1]?.text === next && prefixes[host + 1] === prefixes[host] ? runEnds[host + 1] : host;
	}
	return {prefixes, numbers, runEnds};
}

/** Takes a text in pieces, so that one who wants bytes need make no string. */
interface Speller {
	hostPiece(piece: Piece): void;
	number(value: number): void;
}

/**
 * `node[01-02]:4 node03:2`, in allocation order: a word for each run of neighbouring hosts, as a recording has them.
 * With `joins`, runs that follow one another with the same prefix and count share a word, as in `node[01-02,07]:4`.
 */
export function spellHosts(ranges: ArrayLike<number>, hosts: Hosts, out: Speller, joins = false): void {
	const {prefixes, numbers, runEnds} = spellingsOf(hosts);
	let isInList = false;
	for (let at = 0; at < ranges.length; at += RANGE) {
		const tasks = ranges[at + 2];
		for (let host = ranges[at], end = host + ranges[at + 1]; host < end;) {
			const last = Math.min(runEnds[host], end - 1);
			const mayJoin = joins && (last + 1 < end || (at + RANGE < ranges.length && ranges[at + RANGE + 2] === tasks));
			const next = mayJoin && last + 1 === end ? ranges[at + RANGE] : last + 1;
			const goesOn: boolean =
				mayJoin && prefixes[next] === prefixes[host] && numbers[host].text !== '' && numbers[next].text !== '';
			const isList = isInList || goesOn || last > host;
			if (at > 0 || host > ranges[0]) out.hostPiece(isInList ? COMMA : SPACE);
			if (!isInList) out.hostPiece(prefixes[host]);
			if (isList && !isInList) out.hostPiece(OPEN);
			out.hostPiece(numbers[host]);
			if (last > host) {
				out.hostPiece(DASH);
				out.hostPiece(numbers[last]);
			}
			if (!goesOn) {
				out.hostPiece(isList ? CLOSE : COLON);
				out.number(tasks);
			}
			isInList = goesOn;
			host = last + 1;
		}
	}
}

/** Whether they are spelled with neither a comma nor a space. */
export function isOneRun(ranges: ArrayLike<number>, hosts: Hosts): boolean {
	return (
		ranges.length === 0 ||
		(ranges.length === RANGE && spellingsOf(hosts).runEnds[ranges[0]] >= ranges[0] + ranges[1] - 1)
	);
}

export function formatRuns(ranges: ArrayLike<number>, hosts: Hosts, joins = false): string {
	let text = '';
	const add = (piece: string | number) => {
		text += piece;
	};
	spellHosts(ranges, hosts, {hostPiece: piece => add(piece.text), number: add}, joins);
	return text;
}

/** With each host once, since the parts of a compound request may share one. */
export function hostRanges(placement: Placement): ArrayLike<number> {
	if (placement.ranges[placement.ranges.length - 1] === 0) return placement.ranges;
	const ranges: number[] = [];
	for (const [host, tasks] of sharesOf(placement)) appendHost(ranges, host, tasks, 0);
	return ranges;
}

export function formatPlacement(placement: Placement, hosts: Hosts): string {
	return formatRuns(hostRanges(placement), hosts, true);
}

/** Its hosts alone, as a host list. */
export function hostListOf(placement: Placement, hosts: Hosts): string {
	const own = new Set<number>();
	forEachHost(placement, host => own.add(host));
	return hosts.format([...own].sort((a, b) => a - b));
}
