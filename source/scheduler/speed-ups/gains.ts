import {RANGE} from '../../model/placement.js';

/** Hosts that have gained room, each once, with the span of time that takes in all its gains. */
export class Gains {
	count = 0;
	/** The first `count` of these. */
	readonly hosts: Int32Array;
	/** By host. */
	readonly from: Float64Array;
	readonly until: Float64Array;

	constructor(hostCount: number) {
		this.hosts = new Int32Array(hostCount);
		this.from = new Float64Array(hostCount).fill(Infinity);
		this.until = new Float64Array(hostCount);
	}

	clear(): void {
		while (this.count > 0) this.from[this.hosts[--this.count]] = Infinity;
	}

	add(ranges: ArrayLike<number>, from: number, until: number): void {
		for (let at = 0; at < ranges.length; at += RANGE) {
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++) {
				const isNew = this.from[host] === Infinity;
				if (isNew) this.hosts[this.count++] = host;
				if (from < this.from[host]) this.from[host] = from;
				if (isNew || until > this.until[host]) this.until[host] = until;
			}
		}
	}
}
