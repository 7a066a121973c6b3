import {type Placement, RANGE} from '../model/placement.js';

const CHUNK = 1 << 18;
const MOST_BYTES_A_NUMBER = 5;

/**
 * The ranges of many placements, in about a quarter of the room. Each number is kept as its difference from the same
 * one of the range before, seven bits to a byte, with the sign lowest.
 */
export class PackedRanges {
	private readonly chunks: Uint8Array[];
	private used = CHUNK;

	/** What `past` has so far is here too, at the same places. */
	constructor(past?: PackedRanges) {
		this.chunks = [...(past?.chunks ?? [])];
	}

	/** Returns their place. */
	add(ranges: Placement['ranges']): number {
		const {chunks} = this;
		const most = MOST_BYTES_A_NUMBER * (ranges.length + 1);
		if (this.used + most > CHUNK) {
			chunks.push(new Uint8Array(Math.max(CHUNK, most)));
			this.used = 0;
		}
		const chunk = chunks[chunks.length - 1];
		const place = (chunks.length - 1) * CHUNK + this.used;
		this.write(chunk, ranges.length);
		for (let at = 0; at < ranges.length; at++) this.write(chunk, ranges[at] - (at < RANGE ? 0 : ranges[at - RANGE]));
		return place;
	}

	/** A plain array, as a placement has: a typed one takes far longer to make. */
	at(place: number): number[] {
		const chunk = this.chunks[Math.floor(place / CHUNK)];
		const ranges: number[] = [];
		for (let offset = place % CHUNK, at = -1, length = 0; at < length; at++) {
			let bits = 0;
			for (let shift = 0, byte = 128; byte > 127; shift += 7) {
				byte = chunk[offset++];
				bits |= (byte & 127) << shift;
			}
			const number = (bits >>> 1) ^ -(bits & 1);
			if (at < 0) length = number;
			else ranges[at] = (number + (at < RANGE ? 0 : ranges[at - RANGE])) | 0;
		}
		return ranges;
	}

	private write(chunk: Uint8Array, number: number): void {
		let bits = (number << 1) ^ (number >> 31);
		for (; bits >>> 7 !== 0; bits >>>= 7) chunk[this.used++] = bits | 128;
		chunk[this.used++] = bits;
	}
}

/** Its ranges are unpacked only if they are read, since most who ask about a job want only its times. */
export class PackedPlacement implements Placement {
	private unpacked: number[] | undefined = undefined;

	constructor(
		readonly tasks: number,
		readonly needs: Placement['needs'],
		private readonly packed: PackedRanges,
		private readonly place: number,
	) {}

	get ranges(): number[] {
		this.unpacked ??= this.packed.at(this.place);
		return this.unpacked;
	}
}
