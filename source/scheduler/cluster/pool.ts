import {Ladder} from '../speed-ups/ladder.js';
import {PoolReservations} from './pool-reservations.js';

/** Which of a pool's amounts is read. */
export enum Level {
	/** What the hosts have in all. */
	Total,
	Free,
	/** What will be free at the forecast's time, if running jobs last to their limits. */
	Forecast,
	/** For whoever needs one for a moment, and writes it first. */
	Scratch,
	/** Like `Forecast`, but each host is at the time that `HostTimelines` last wanted it for. */
	Timeline,
}

/** One resource, by host. A shared resource has one entry. */
export class Pool {
	/** The resources that it is one of. */
	readonly owner: object;
	readonly name: string;
	readonly shared: boolean;
	/** Whether the site declares it. One that it does not is simply 0 everywhere. */
	readonly declared: boolean;
	readonly levels: readonly Float64Array[];
	/** Taken by earlier parts of the request being placed. */
	readonly inParts: Float64Array;
	/** On the record: claimed by the pending jobs ahead. */
	readonly claimed: Float64Array;
	readonly reservations: PoolReservations;
	/** By level; made when a search first wants one, and from then on kept by that level's availability. */
	readonly ladders: (Ladder | undefined)[] = [undefined, undefined, undefined, undefined];
	/** Kept by `HostTimes`, by host: when some is due back, and how much, in turn. */
	due: number[][] | undefined = undefined;

	constructor(owner: object, name: string, total: Float64Array, shared: boolean, declared: boolean) {
		this.owner = owner;
		this.name = name;
		this.shared = shared;
		this.declared = declared;
		this.levels = [total, total.slice(), total.slice(), total.slice(), total.slice()];
		this.inParts = new Float64Array(total.length);
		this.claimed = new Float64Array(total.length);
		this.reservations = new PoolReservations(total.length);
	}

	ladder(level: Level): Ladder {
		this.ladders[level] ??= new Ladder(this.levels[level], this.total);
		return this.ladders[level];
	}

	add(level: Level, from: number, to: number, amount: number): void {
		const amounts = this.levels[level];
		for (let host = from; host < to; host++) amounts[host] += amount;
		this.ladders[level]?.update(from, to);
	}

	get total(): Float64Array {
		return this.levels[Level.Total];
	}

	get free(): Float64Array {
		return this.levels[Level.Free];
	}
}
