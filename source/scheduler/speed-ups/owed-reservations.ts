import {type Bitset, countCommon} from '../cluster/bitset.js';
import type {JobClass} from '../queue/job-class.js';

/** The entries of one set of hosts whose reservations have been put off, in the order of their turns. */
export class Line {
	readonly entries: JobClass[] = [];
	readonly jobs: number[] = [];
	/** The place of each among those of all lines. */
	readonly turns: number[] = [];
	/** Those from `first` up to `end` are owed. */
	first = 0;
	end = 0;
	/** The lines with which it has a host in common, itself among them. */
	readonly neighbours: Line[] = [];

	constructor(readonly hosts: Bitset) {}
}

/** Reservations that have been put off. One can be made once all older ones that could use the same hosts have been. */
export class OwedReservations {
	readonly lines: Line[] = [];
	count = 0;
	private turns = 0;

	constructor(private readonly pay: (entry: JobClass, job: number) => void) {}

	clear(): void {
		for (const line of this.lines) line.first = line.end = 0;
		this.count = this.turns = 0;
	}

	add(entry: JobClass, job: number): void {
		const line = this.lineOf(entry);
		line.entries[line.end] = entry;
		line.jobs[line.end] = job;
		line.turns[line.end++] = this.turns++;
		this.count++;
	}

	/** Makes the oldest that these lines are owed, if it is from before a turn, and first those that it rests on. */
	payOldest(lines: readonly Line[], before = this.turns): boolean {
		let oldest: Line | undefined;
		let turn = before;
		for (let at = 0; at < lines.length; at++) {
			const line = lines[at];
			if (line.first === line.end || line.turns[line.first] >= turn) continue;
			oldest = line;
			turn = line.turns[line.first];
		}
		if (oldest === undefined) return false;
		while (this.payOldest(oldest.neighbours, turn));
		this.count--;
		this.pay(oldest.entries[oldest.first], oldest.jobs[oldest.first++]);
		return true;
	}

	lineOf(entry: JobClass): Line {
		entry.line ??= this.lineOn(entry.demand.options[0].parts[0].inQueue);
		return entry.line;
	}

	private lineOn(hosts: Bitset): Line {
		const known = this.lines.find(line => line.hosts === hosts);
		if (known) return known;
		const line = new Line(hosts);
		for (const other of this.lines.filter(each => countCommon(hosts, each.hosts) > 0)) {
			line.neighbours.push(other);
			other.neighbours.push(line);
		}
		line.neighbours.push(line);
		this.lines.push(line);
		return line;
	}
}
