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

	/** As a day of Unix time begins. */
	offsetOn(day: number): number {
		let offset = this.byDay.get(day);
		if (offset === undefined) {
			offset = this.lookUp(day * DAY);
			this.byDay.set(day, offset);
		}
		return offset;
	}

	private lookUp(unixTime: number): number {
		this.format ??= new Intl.DateTimeFormat('en-US', {timeZone: this.name, timeZoneName: 'longOffset'});
		return parseOffset(this.format.format(unixTime * 1000));
	}
}

const zones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
	const zone = zones.get(name) ?? new Zone(name);
	zones.set(name, zone);
	return zone;
}
