import {type Bitset, emptyBitset, hasBit, setBit} from '../cluster/bitset.js';
import {Level} from '../cluster/pool.js';
import type {Option} from './demand.js';
import type {View} from './view.js';

/**
 * Under caps on distinct hosts: the hosts that the holders have already, and as many of the roomiest others as the caps
 * have left. Undefined if no such cap could be what stops so many tasks.
 */
export function hostsWithinCaps({parts}: Option, tasks: number, view: View): Bitset | undefined {
	if (view.level !== Level.Free) return undefined;
	const tight = view.caps.flatMap(({sharers, used, most}) =>
		sharers && used[0] > 0 && used[0] + tasks > most ? {sharers, left: most - used[0]} : [],
	);
	if (tight.length === 0) return undefined;
	const count = tight[0].sharers.length;
	const usable: [host: number, room: number][] = [];
	for (let host = 0; host < count; host++) {
		let room = 0;
		for (const part of parts) if (hasBit(part.eligible, host)) room = Math.max(room, view.room(part, host));
		if (
			room > 0 &&
			hasBit(view.allowed, host) &&
			hasBit(view.leftByOthers ?? view.allowed, host) &&
			hasBit(view.unfilled ?? view.allowed, host)
		)
			usable.push([host, room]);
	}
	const chosen = emptyBitset(count);
	for (const [host] of usable.sort((a, b) => b[1] - a[1])) {
		const charged = tight.filter(({sharers}) => sharers[host] === 0);
		if (charged.some(({left}) => left < 1)) continue;
		for (const cap of charged) cap.left--;
		setBit(chosen, host, true);
	}
	return chosen;
}
