import {InputError, unlessRefused} from '../../base/errors.js';
import {expandHostList, MAX_HOSTS} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';
import {formatCount} from '../../base/units.js';

/** One name, or one with short numbers in brackets at its end: nearly every node list. */
const plainList = /^([\w.-]{1,240})(?:\[((?:\d{1,5}(?:-\d{1,5})?,){0,999}\d{1,5}(?:-\d{1,5})?)\])?$/;

/** The hosts that a log names, numbered as they come, and each of its node lists as those numbers. */
export class NodeLists {
	readonly names: string[] = [];
	private readonly numbers = new Map<string, number>();
	/** Each list is its length and then its hosts. One flat array, since a log may have a million lists. */
	private flat = new Int32Array(1024);
	private used = 1;
	/** By index in the job table's `texts`: where the list is in `flat`; −1 if it is no host list. */
	private readonly starts: number[] = [];
	/** By a prefix and a width of digits: the host with each number. */
	private readonly series = new Map<string, Map<number, number>>();
	private readonly splits = new Map<number, readonly number[]>();

	/** Returns whether it is a host list. */
	add(text: number, list: string): boolean {
		while (this.starts.length <= text) this.starts.push(0);
		this.starts[text] ||= this.store(this.hostsOf(list));
		return this.starts[text] > 0;
	}

	split(text: number, tasksByHost: readonly number[]): void {
		if (tasksByHost.length > 1) this.splits.set(text, tasksByHost);
	}

	/** Calls `visit` with each host of a list and its share of the tasks: as logged if that adds up, else even. */
	share(text: number, tasks: number, visit: (host: number, tasks: number, position: number) => void): void {
		const start = this.starts[text];
		const length = this.flat[start];
		const logged = this.splits.get(text);
		const split = logged?.length === length && logged.reduce((sum, one) => sum + one) === tasks ? logged : undefined;
		for (let at = 0; at < length; at++)
			visit(this.flat[start + 1 + at], split ? split[at] : Math.ceil((tasks - at) / length), at);
	}

	private hostsOf(list: string): number[] | undefined {
		const [, prefix, runs] = plainList.exec(list) ?? [];
		if (!prefix) return unlessRefused(() => expandHostList(list))?.map(name => this.numberOf(name));
		if (!runs) return [this.numberOf(prefix)];
		const hosts: number[] = [];
		for (const run of runs.split(',')) {
			const dash = run.indexOf('-');
			const width = dash < 0 ? run.length : dash;
			const [first, last] = [Number(run.slice(0, width)), Number(run.slice(dash + 1))];
			if (last < first || hosts.length + last - first >= MAX_HOSTS) return undefined;
			const series = getOrInsert(this.series, `${prefix} ${width}`, () => new Map());
			for (let nth = first; nth <= last; nth++) {
				if (!series.has(nth)) series.set(nth, this.numberOf(prefix + String(nth).padStart(width, '0')));
				hosts.push(series.get(nth) as number);
			}
		}
		return hosts;
	}

	private numberOf(name: string): number {
		if (!this.numbers.has(name)) this.numbers.set(name, this.names.push(name) - 1);
		if (this.names.length > MAX_HOSTS)
			throw new InputError(`more than ${formatCount(MAX_HOSTS)} hosts, which is the limit`);
		return this.numbers.get(name) as number;
	}

	private store(hosts?: readonly number[]): number {
		if (!hosts) return -1;
		const start = this.used;
		this.used += hosts.length + 1;
		if (this.used > this.flat.length) {
			const old = this.flat;
			this.flat = new Int32Array(2 * this.used);
			this.flat.set(old);
		}
		this.flat[start] = hosts.length;
		this.flat.set(hosts, start + 1);
		return start;
	}
}
