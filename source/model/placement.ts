/** A resource, other than slots, that a part of a request takes. */
export interface Need {
	readonly resource: string;
	readonly shared: boolean;
	readonly amount: number;
	readonly per: 'task' | 'host' | 'job';
	/** `Infinity` when it is kept to the end. */
	readonly duration: number;
}

/** Where a job's tasks are, compactly: a job on thousands of neighbouring hosts is a handful of numbers. */
export interface Placement {
	readonly tasks: number;
	/** In allocation order, `RANGE` numbers each: first host, hosts, tasks on each, part of the request. */
	readonly ranges: ArrayLike<number>;
	/** By part of the request. Empty for slots only. */
	readonly needs: readonly (readonly Need[])[];
	/** For an exclusive job, whose tasks and ranges here take in its hosts' other slots as part −1: its tasks alone. */
	readonly asked?: Placement;
	/** For a job that names several queues: the one that it starts in. */
	readonly queue?: string;
}

export const RANGE = 4;
export const slotsOnly: Placement['needs'] = [];

export function forEachHost({ranges}: Placement, visit: (host: number, tasks: number, part: number) => void): void {
	for (let at = 0; at < ranges.length; at += RANGE) {
		const end = ranges[at] + ranges[at + 1];
		for (let host = ranges[at]; host < end; host++) visit(host, ranges[at + 2], ranges[at + 3]);
	}
}

/** What a need comes to on one host of its part. What is taken once for the job is taken on the first. */
export function amountOn(need: Need, tasks: number, isFirstHost: boolean): number {
	if (need.per === 'task') return need.amount * tasks;
	return need.per === 'host' || isFirstHost ? need.amount : 0;
}

export function tasksOn({ranges}: Placement, host: number): number {
	let tasks = 0;
	for (let at = 0; at < ranges.length; at += RANGE) {
		if (host >= ranges[at] && host < ranges[at] + ranges[at + 1]) tasks += ranges[at + 2];
	}
	return tasks;
}

/** Each host once, in allocation order, with all its tasks: parts of a compound request may share a host. */
export function sharesOf(placement: Placement): Map<number, number> {
	const shares = new Map<number, number>();
	forEachHost(placement, (host, tasks) => shares.set(host, (shares.get(host) ?? 0) + tasks));
	return shares;
}

/** The placement with every other slot of its hosts. */
export function withWholeHosts(asked: Placement, slots: ArrayLike<number>): Placement {
	const ranges = Array.from(asked.ranges);
	let {tasks} = asked;
	const fill = (host: number, share: number) => {
		if (slots[host] > share) ranges.push(host, 1, slots[host] - share, -1);
		tasks += Math.max(0, slots[host] - share);
	};
	// One range has no host twice.
	if (ranges.length > RANGE) for (const [host, share] of sharesOf(asked)) fill(host, share);
	else forEachHost(asked, fill);
	return {tasks, ranges, needs: asked.needs, asked, queue: asked.queue};
}

/** For a job that names several queues, unless it says already which it starts in. */
export function inQueue(placement: Placement, queue: string): Placement {
	if (placement.queue !== undefined) return placement;
	return {...placement, queue, asked: placement.asked && {...placement.asked, queue}};
}

export function shareAHost({ranges: a}: Placement, {ranges: b}: Placement): boolean {
	for (let inA = 0; inA < a.length; inA += RANGE) {
		for (let inB = 0; inB < b.length; inB += RANGE)
			if (a[inA] < b[inB] + b[inB + 1] && b[inB] < a[inA] + a[inA + 1]) return true;
	}
	return false;
}

/** Adds a host to the ranges of a placement that is being made. */
export function appendHost(ranges: number[], host: number, tasks: number, part: number): void {
	const at = ranges.length - RANGE;
	const joins = at >= 0 && ranges[at] + ranges[at + 1] === host && ranges[at + 2] === tasks && ranges[at + 3] === part;
	if (joins) ranges[at + 1]++;
	else ranges.push(host, 1, tasks, part);
}
