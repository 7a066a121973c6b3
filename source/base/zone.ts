import {getOrInsert} from './maps.js';
import {DAY} from './units.js';

/** Seconds east of UTC, from a text that ends in `+01:00`, `-0500` or the like; otherwise 0. */
export function parseOffset(text: string): number {
	const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?(?::(\d\d))?$/.exec(text) ?? [];
	return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** A time zone's offsets, in seconds east of UTC. Intl is slow, so it starts late and is asked about once a day. */
export class Zone {
	private readonly byDay = new Map<number, number>();
	private format?: Intl.DateTimeFormat;

	constructor(readonly name: string) {}

	offsetAt(unixTime: number): number {
		if (this.name === 'UTC') return 0;
		const day = Math.floor(unixTime / DAY);
		const offset = this.offsetOn(day);
		return offset === this.offsetOn(day + 1) ? offset : this.lookUp(unixTime);
	}

	/**
	 * The Unix time at which the zone's clocks read `wall`, a reading taken as if it were UTC. Of an hour that a clock
	 * change repeats, the first, or with `later` the second; of one that it skips, the hour after.
	 */
	toUnix(wall: number, later = false): number {
		if (this.name === 'UTC') return wall;
		const day = Math.floor(wall / DAY);
		const [before, after] = [this.offsetOn(day - 1), this.offsetOn(day + 2)];
		if (before === after) return wall - before;
		const holds = (offset: number) => this.offsetAt(wall - offset) === offset;
		return wall - (holds(after) && (later || !holds(before)) ? after : before);
	}

	/** As a day of Unix time begins. */
	private offsetOn(day: number): number {
		return getOrInsert(this.byDay, day, () => this.lookUp(day * DAY));
	}

	private lookUp(unixTime: number): number {
		this.format ??= new Intl.DateTimeFormat('en-US', {timeZone: this.name, timeZoneName: 'longOffset'});
		return parseOffset(this.format.format(unixTime * 1000));
	}
}

const zones = new Map<string, Zone>();

export const zoneNamed = (name: string) => getOrInsert(zones, name, () => new Zone(name));
