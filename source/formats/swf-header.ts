import {InputError} from '../model/errors.js';
import {MAX_HOSTS} from '../model/hostlist.js';
import {MAX_TASKS} from '../model/job-builder.js';
import type {HostGroup} from '../model/site.js';
import {quoted} from '../model/text.js';
import {formatCount, MAX_SECONDS, plural} from '../model/units.js';
import type {Calendar} from '../model/workload.js';
import {poolHosts} from './pool.js';
import {EARLIEST_UNIX_TIME, isTimeZone} from './time-zone.js';

const largest = {maxprocs: MAX_TASKS, maxnodes: MAX_HOSTS, unixstarttime: MAX_SECONDS};

/** What an SWF log's comments say about its machine and its clock. */
export class SwfHeader {
	readonly notes: string[] = [];
	private readonly numbers: {[Key in keyof typeof largest]?: number} = {};
	private timeZone = 'UTC';

	readComment(comment: string, line: number): void {
		const [, name, value] = /^;+\s*(MaxProcs|MaxNodes|UnixStartTime|TimeZoneString)\s*:\s*(\S+)/i.exec(comment) ?? [];
		if (!name) return;
		const key = name.toLowerCase() as keyof typeof largest | 'timezonestring';
		if (key === 'timezonestring') {
			this.timeZone = value;
			return;
		}
		const number = Math.trunc(Number(value.replace(/,(?=\d{3}\b)/g, '')));
		if (Number.isNaN(number)) throw new InputError(`${name} must be a number, not ${quoted(value)}`, {line});
		if (number > largest[key]) throw new InputError(`${name} is above the limit, ${formatCount(largest[key])}`, {line});
		if (number > 0) this.numbers[key] = number;
	}

	/** `MaxProcs` slots on `MaxNodes` hosts, of which the first take the remainder. */
	hosts(widestJob: number): HostGroup[] {
		const {maxprocs, maxnodes = 1} = this.numbers;
		const slots = maxprocs ?? Math.max(widestJob, maxnodes);
		if (maxprocs === undefined) {
			const source = slots > widestJob ? 'MaxNodes' : 'its widest job';
			this.notes.push(`The log has no MaxProcs, so the machine is ${plural(slots, 'slot')}, from ${source}.`);
		}
		const count = Math.min(maxnodes, slots);
		if (count < maxnodes) this.notes.push('MaxNodes is above MaxProcs, so the machine has one host for each slot.');
		if (count === 1) return poolHosts(slots);
		const padded = (number: number) => String(number).padStart(String(count).length, '0');
		const group = (first: number, last: number, each: number) =>
			first > last ? [] : [{name: `node[${padded(first)}-${padded(last)}]`, slots: each}];
		const each = Math.floor(slots / count);
		return [...group(1, slots % count, each + 1), ...group((slots % count) + 1, count, each)];
	}

	calendar(firstSubmit: number): Calendar | undefined {
		const epoch = firstSubmit >= EARLIEST_UNIX_TIME ? 0 : this.numbers.unixstarttime;
		if (epoch === undefined) return undefined;
		if (isTimeZone(this.timeZone)) return {epoch, timeZone: this.timeZone};
		this.notes.push(`The time zone ${quoted(this.timeZone)} is unknown, so dates are in UTC.`);
		return {epoch, timeZone: 'UTC'};
	}
}
