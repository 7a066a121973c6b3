import {appendRow} from '../model/job-ids.js';

const BLOCK_BITS = 10;
const BLOCK = 1 << BLOCK_BITS;

/** A small number for each row, 0 at first. An array may have a million rows, so blocks with one code are skipped. */
export class RowCodes {
	private readonly codes: Uint8Array;
	/** By block: the code of all its rows, if they were given it together; else 0. */
	private readonly shared: Uint8Array;

	/** It begins with the codes of `past`, as far as it has those rows. */
	constructor(count: number, past?: RowCodes) {
		this.codes = new Uint8Array(count);
		this.shared = new Uint8Array((count >> BLOCK_BITS) + 1);
		if (past) this.codes.set(past.codes.subarray(0, count));
	}

	at(row: number): number {
		return this.codes[row];
	}

	clear(from = 0, to = this.codes.length): void {
		this.codes.fill(0, from, to);
		this.shared.fill(0, from >> BLOCK_BITS, ((to - 1) >> BLOCK_BITS) + 1);
	}

	/** Gives rows a code above 0, and adds those that had another to `changed`. */
	assign(from: number, to: number, code: number, changed: [number, number][]): void {
		const {codes, shared} = this;
		for (let first = from, end = from; first < to; first = end) {
			const block = first >> BLOCK_BITS;
			end = Math.min(to, (block + 1) << BLOCK_BITS);
			if (shared[block] === code) continue;
			shared[block] = end - first === BLOCK ? code : 0;
			for (let row = first; row < end; row++) {
				if (codes[row] === code) continue;
				codes[row] = code;
				appendRow(changed, row);
			}
		}
	}

	/** The row after the last, up to `to`, with the same code as `row` and all between. */
	sameUntil(row: number, to: number): number {
		const {codes, shared} = this;
		let end = row + 1;
		while (end < to && codes[end] === codes[row])
			end = shared[end >> BLOCK_BITS] ? Math.min(to, (end | (BLOCK - 1)) + 1) : end + 1;
		return end;
	}
}
