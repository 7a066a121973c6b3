import type {Bitset} from '../cluster/bitset.js';
import {timesUsed} from './switches.js';

const MOST_RUNGS = 12;

/** For each power of two, the hosts that have at least that much of a resource: a search need not read the others. */
export class Ladder {
	private readonly amounts: Float64Array;
	/** Takes an amount to the scale on which the lowest rung stands for 1. */
	private readonly scale: number;
	/** The rungs, lowest first, in one array. */
	private readonly words: Int32Array;
	private readonly rungs: Bitset[];
	/** By host: how many rungs it reaches. */
	private readonly heights: Uint8Array;

	constructor(amounts: Float64Array, totals: Float64Array) {
		const bits = Math.floor(Math.log2(totals.reduce((most, total) => Math.max(most, total), 1))) + 1;
		const count = Math.min(bits, MOST_RUNGS);
		const width = (amounts.length + 31) >> 5;
		this.amounts = amounts;
		this.scale = 2 ** (count - bits);
		this.words = new Int32Array(count * width);
		this.rungs = Array.from({length: count}, (_, rung) => this.words.subarray(rung * width, (rung + 1) * width));
		this.heights = new Uint8Array(amounts.length);
		this.update(0, amounts.length);
	}

	/** Every host with this much, and some with over half of it. Undefined for too little to tell hosts apart by. */
	withAtLeast(amount: number): Bitset | undefined {
		const height = this.heightOf(amount);
		timesUsed.ladders++;
		return height === 0 ? undefined : this.rungs[height - 1];
	}

	/** The amounts of these hosts have changed. */
	update(from: number, to: number): void {
		const {amounts, heights, words} = this;
		const width = (amounts.length + 31) >> 5;
		// Neighbours mostly have the same amount.
		for (let host = from, amount = -1, height = 0; host < to; host++) {
			if (amounts[host] !== amount) {
				amount = amounts[host];
				height = this.heightOf(amount);
			}
			const old = heights[host];
			if (height === old) continue;
			const bit = 1 << host;
			const end = Math.max(height, old) * width;
			for (let at = Math.min(height, old) * width + (host >> 5); at < end; at += width) words[at] ^= bit;
			heights[host] = height;
		}
	}

	private heightOf(amount: number): number {
		const scaled = amount * this.scale;
		const {length} = this.rungs;
		return scaled < 1 ? 0 : scaled < 1 << length ? 32 - Math.clz32(scaled) : length;
	}
}
