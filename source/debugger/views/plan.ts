import {DAY, HOUR, MINUTE, plural} from '../../base/units.js';
import {lastRoundPlan} from '../../explain/reservations.js';
import {windowPurpose, windowsAhead} from '../../explain/windows.js';
import {briefly, jobAndUser} from '../../explain/wording.js';
import {hostListOf} from '../../model/placement-text.js';
import {slurmSchedulerOf} from '../../model/site.js';
import type {Scene} from '../scene.js';

/** A job, or several thin ones, as slots over time. Times are seconds from now. */
export interface PlanBlock {
	readonly label: string;
	readonly slots: number;
	/** Of a reservation that keeps whole hosts. */
	readonly hosts?: string;
	readonly from: number;
	readonly until: number;
	readonly isSelected: boolean;
}

export interface PlanView {
	/** On open hosts. */
	readonly slots: number;
	/** The seconds worth showing. */
	readonly span: number;
	/** To their limits, the longest first. */
	readonly running: readonly PlanBlock[];
	/** In priority order. */
	readonly reserved: readonly PlanBlock[];
	/** The maintenance windows and advance reservations that begin within the span. */
	readonly windows: readonly PlanBlock[];
	/** Whether there may be more reservations than these. */
	readonly isCut: boolean;
	/** The selected job, if it pends without a reservation: the hole that it would need. */
	readonly wanted?: PlanBlock;
}

/** No screen has more rows, so running jobs thinner than this share of the slots are merged. */
const THINNEST = 1 / 200;
const HOLES_ACROSS = 6;
/** Each has round quarters. */
const spans = [
	...[1, 2, 4, 8, 12, 20, 40].map(count => count * MINUTE),
	...[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 72].map(count => count * HOUR),
];

function mergeThin(blocks: readonly PlanBlock[], thinnest: number): PlanBlock[] {
	const merged: PlanBlock[] = [];
	let count = 0;
	for (const block of blocks) {
		const last = merged.at(-1);
		if (last && last.slots + block.slots <= thinnest && !last.isSelected && !block.isSelected)
			merged[merged.length - 1] = {...last, label: plural(++count, 'job'), slots: last.slots + block.slots};
		else {
			merged.push(block);
			count = 1;
		}
	}
	return merged;
}

/** Long enough for most of what runs to end, and to see the first reservation and the selected job well begun. */
function spanOf(running: readonly PlanBlock[], reserved: readonly PlanBlock[]): number {
	const ending = running.filter(({until}) => until < Infinity);
	let slotsPassed = ending.reduce((sum, {slots}) => sum - slots / 4, 0);
	const typical = ending.find(({slots}) => {
		slotsPassed += slots;
		return slotsPassed > 0;
	});
	const needed = Math.max(
		// The hole before the first reservation must stay wide enough to see.
		Math.min(typical?.until ?? 0, HOLES_ACROSS * (reserved[0]?.from || Infinity)),
		...ending.filter(({isSelected}) => isSelected).map(({until}) => until),
		...reserved.filter(({isSelected}, index) => isSelected || index === 0).map(({from}) => 1.5 * from),
	);
	return needed === 0 ? HOUR : (spans.find(span => span > needed) ?? Math.ceil(needed / DAY / 4) * 4 * DAY);
}

/** Running jobs and reservations against time, with `job` picked out. */
export function planView(scene: Scene, {job: selected = -1}: {job?: number} = {}): PlanView {
	const {state, now} = scene.engine;
	const {cluster, jobs, runs, scheduler} = state;
	const {reservations, isCut} = lastRoundPlan(scene);
	const block = (job: number, slots: number, from: number, until: number): PlanBlock => ({
		label: jobAndUser(jobs, job),
		slots,
		from: Math.max(0, from - now),
		until: until - now,
		isSelected: job === selected,
	});
	const each = runs
		.filter(run => !run.suspension)
		.sort((a, b) => b.plannedEnd - a.plannedEnd || a.job - b.job)
		.map(run => block(run.job, cluster.openSlots(run), now, run.plannedEnd))
		.filter(({slots}) => slots > 0);
	const slots = each.reduce((sum, run) => sum + run.slots, cluster.freeSlots);
	const running = mergeThin(each, slots * THINNEST);
	const reserved = reservations.map(({job, tasks, from, until, placement}) => ({
		...block(job, tasks, from, until),
		...(placement && slurmSchedulerOf(state.site) && {hosts: briefly(hostListOf(placement, cluster.resources.hosts))}),
	}));
	const isUnplanned =
		selected >= 0 && state.pendingAmong([[selected, selected + 1]]).length > 0 && !reserved.some(b => b.isSelected);
	const asked = isUnplanned ? scheduler.requestOf(selected).fewestSlots : Infinity;
	const wanted = asked < Infinity ? block(selected, asked, now, now + jobs.limit[selected]) : undefined;
	const span = spanOf(running, reserved);
	const windows = windowsAhead(state, now)
		.filter(({window}) => window.from < now + span)
		.map(({window, covers}) => ({
			label: window.name ?? windowPurpose(window),
			slots: cluster.resources.slots.total.reduce(
				(sum, own, host) => (covers(host) && !cluster.status[host] ? sum + own : sum),
				0,
			),
			from: Math.max(0, window.from - now),
			until: window.to - now,
			isSelected: false,
		}));
	return {slots, span, running, reserved, windows, isCut, wanted};
}
