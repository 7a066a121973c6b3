/**
 * Numbers each different tuple of values, in the order met. Values are compared by identity.
 * One flat table: nested maps would cost a cache miss for each value of each row.
 */
export class Tuples {
	private count = 0;
	private readonly numbers: Map<unknown, number>[];
	private readonly lastValues: unknown[];
	private readonly current: Int32Array;
	/** Each slot is a tuple's number plus one, and then the numbers of its values. */
	private table: Int32Array;
	private bits = 6;

	constructor(private readonly width: number) {
		this.numbers = Array.from({length: width}, () => new Map([[undefined, 0]]));
		this.lastValues = new Array(width).fill(undefined);
		this.current = new Int32Array(width);
		this.table = new Int32Array((width + 1) << this.bits);
	}

	/** Changes one value of the tuple at hand. */
	set(position: number, value: unknown): void {
		if (value === this.lastValues[position]) return;
		this.lastValues[position] = value;
		const numbers = this.numbers[position];
		let number = numbers.get(value);
		if (number === undefined) {
			number = numbers.size;
			numbers.set(value, number);
		}
		this.current[position] = number;
	}

	/** The number of the tuple at hand. */
	find(): number {
		const at = this.slotOf(this.current, 0);
		if (this.table[at] > 0) return this.table[at] - 1;
		this.table[at] = ++this.count;
		this.table.set(this.current, at + 1);
		if (this.count * 3 > 2 << this.bits) this.grow();
		return this.count - 1;
	}

	private slotOf(values: Int32Array, from: number): number {
		const {table, width, bits} = this;
		let hash = 0;
		for (let nth = 0; nth < width; nth++) hash = Math.imul((hash ^ (hash >>> 15)) + values[from + nth], 0x9e3779b1);
		for (let slot = hash >>> (32 - bits); ; slot = (slot + 1) & ((1 << bits) - 1)) {
			const at = slot * (width + 1);
			let nth = 0;
			while (nth < width && table[at + 1 + nth] === values[from + nth]) nth++;
			if (table[at] === 0 || nth === width) return at;
		}
	}

	private grow(): void {
		const {table: old, width} = this;
		this.table = new Int32Array(old.length * 2);
		this.bits++;
		for (let from = 0; from < old.length; from += width + 1) {
			if (old[from] === 0) continue;
			const at = this.slotOf(old, from + 1);
			for (let nth = 0; nth <= width; nth++) this.table[at + nth] = old[from + nth];
		}
	}
}
