import {type Calendar, EARLIEST_UNIX_TIME} from '../../base/clock.js';
import {InputError} from '../../base/errors.js';
import {MAX_HOSTS} from '../../base/hostlist.js';
import {quoted} from '../../base/text.js';
import {isTimeZone} from '../../base/time-zone.js';
import {formatCount, MAX_SECONDS, plural} from '../../base/units.js';
import {MAX_TASKS} from '../../model/job-builder.js';
import type {JobTable} from '../../model/jobs.js';
import {poolHosts} from '../../model/pool.js';
import type {HostGroup} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';
import {isOverfull, peakSlots} from '../accounting/peaks.js';

const largest = {MaxProcs: MAX_TASKS, MaxNodes: MAX_HOSTS, UnixStartTime: MAX_SECONDS};
const keys = ['MaxProcs', 'MaxNodes', 'UnixStartTime', 'TimeZoneString'] as const;

/** What an SWF log's comments say about its machine and its clock. */
export class SwfHeader {
	readonly notes: string[] = [];
	/** Where the header of a second log begins. */
	secondLine?: number;
	private readonly stated: {[Key in (typeof keys)[number]]?: {value: string; line: number}} = {};

	readComment(comment: string, line: number, isAfterJobs: boolean): void {
		const [, name = '', value] = /^;+\s*(\w+)\s*:\s*(\S+)/.exec(comment) ?? [];
		const key = keys.find(known => known.toLowerCase() === name.toLowerCase());
		if (!key) return;
		if (isAfterJobs) this.secondLine ??= line;
		const earlier = this.stated[key]?.value ?? value;
		if (isAfterJobs && earlier !== value && (key === 'MaxProcs' || key === 'UnixStartTime'))
			throw new InputError(`a second log is joined on here, with another ${key}: replay each by itself`, {line});
		this.stated[key] = {value, line};
	}

	get statesSize(): boolean {
		const slots = Number(this.stated.MaxProcs?.value);
		return slots >= 1 && slots <= MAX_TASKS;
	}

	/** The machine; and where the record cannot have run on the one that is stated, another for the record. */
	machine(jobs: JobTable): {hosts: HostGroup[]} & Pick<Workload, 'recordedMachine'> {
		const stated = this.number('MaxProcs');
		const nodes = this.number('MaxNodes') ?? 1;
		const slots = stated ?? leastMachine(jobs, nodes);
		if (stated === undefined) {
			const source = slots > nodes || nodes === 1 ? 'the least that its jobs need' : 'from MaxNodes';
			this.notes.push(`The log has no MaxProcs, so the machine is ${plural(slots, 'slot')}, ${source}.`);
		}
		if (slots < nodes) this.notes.push('MaxNodes is above MaxProcs, so the machine has one host for each slot.');
		const hosts = evenHosts(slots, nodes);
		if (stated === undefined || !isOverfull(jobs, stated)) return {hosts};
		const peak = peakSlots(jobs);
		const note = `The record does not fit in MaxProcs, ${formatCount(stated)}, so it is shown on ${plural(peak, 'slot')}, the most seen in use. With --policy, it is simulated on MaxProcs.`;
		return {hosts, recordedMachine: {stated: hosts, hosts: evenHosts(peak, nodes), note}};
	}

	calendar(firstSubmit: number): Calendar | undefined {
		const epoch = firstSubmit >= EARLIEST_UNIX_TIME ? 0 : this.number('UnixStartTime');
		if (epoch === undefined) return undefined;
		const timeZone = this.stated.TimeZoneString?.value ?? 'UTC';
		if (isTimeZone(timeZone)) return {epoch, timeZone};
		this.notes.push(`The time zone ${quoted(timeZone)} is unknown, so dates are in UTC.`);
		return {epoch, timeZone: 'UTC'};
	}

	/** Of these only `MaxProcs` changes a result, so only it can refuse a log. */
	private number(key: keyof typeof largest): number | undefined {
		const {value = '0', line} = this.stated[key] ?? {};
		const number = Math.trunc(Number(value.replace(/,(?=\d{3}\b)/g, '')));
		if (number <= largest[key]) return number > 0 ? number : undefined;
		const problem = `${key} must be ${number ? `at most ${formatCount(largest[key])}` : 'a number'}, not ${quoted(value)}`;
		if (key === 'MaxProcs') throw new InputError(problem, {line});
		this.notes.push(`Passed over line ${line}: ${problem}.`);
		return undefined;
	}
}

/** The peak of a record can be several times its machine, for moments, so it counts only where the widest job will not do. */
function leastMachine(jobs: JobTable, nodes: number): number {
	const widest = jobs.minTasks.reduce((most, tasks) => Math.max(most, tasks), nodes);
	return isOverfull(jobs, widest) ? Math.max(widest, peakSlots(jobs)) : widest;
}

/** The first hosts take the remainder. */
function evenHosts(slots: number, nodes: number): HostGroup[] {
	const count = Math.min(nodes, slots);
	if (count === 1) return poolHosts(slots);
	const padded = (number: number) => String(number).padStart(String(count).length, '0');
	const group = (first: number, last: number, each: number) =>
		first > last ? [] : [{name: `node[${padded(first)}-${padded(last)}]`, slots: each}];
	const each = Math.floor(slots / count);
	return [...group(1, slots % count, each + 1), ...group((slots % count) + 1, count, each)];
}
