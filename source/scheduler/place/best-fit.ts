import {sortKeyOf} from '../../base/hostlist.js';
import {parametersOf, type SlurmSettings} from '../../model/slurm-settings.js';
import type {Resources} from '../cluster/resources.js';
import type {Candidates} from './candidates.js';
import type {Part} from './demand.js';
import {fitsBetter, Offers} from './offers.js';
import {Topology} from './topology.js';
import type {View} from './view.js';

/** Chooses among the candidates as Slurm's `cons_tres` does. The choice is left in `offers`. */
export class BestFit {
	readonly offers: Offers;
	/** By host. */
	private readonly weights: Float64Array;
	/** By host: the same for those of one weight with no host of another between their names. */
	private readonly stretches: Int32Array;
	private readonly topology: Topology | undefined;
	private readonly packsSerialAtEnd: boolean;
	private readonly prefersBusyHosts: boolean;
	/** The runs of neighbouring candidates: where each begins and ends, and its slots. */
	private readonly runs: Int32Array;

	constructor(
		private readonly resources: Resources,
		settings: SlurmSettings,
		candidates: Candidates,
	) {
		const {hosts} = resources;
		const weights = Float64Array.from(hosts.groupOf, group => hosts.groups[group].weight ?? 1);
		const keys = hosts.names.map(sortKeyOf);
		const byName = [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
		this.offers = new Offers(candidates);
		this.weights = weights;
		this.stretches = new Int32Array(hosts.count);
		for (let at = 1; at < byName.length; at++) {
			const [last, host] = [byName[at - 1], byName[at]];
			this.stretches[host] = this.stretches[last] + Number(weights[host] !== weights[last]);
		}
		this.topology = settings.switches?.length ? new Topology(hosts, settings, weights) : undefined;
		({pack_serial_at_end: this.packsSerialAtEnd, bf_busy_nodes: this.prefersBusyHosts} = parametersOf(settings));
		this.runs = new Int32Array(3 * hosts.count);
	}

	/** If a choice runs out of hosts, those that offer least are dropped, and it is made again. */
	choose(part: Part, tasks: number, mostHosts: number, view: View): boolean {
		const {offers} = this;
		for (let floor = 0; ;) {
			floor = offers.begin(part, tasks, mostHosts, floor);
			if (floor === 0 || (part.required && !this.takeRequired(part))) return false;
			if (offers.isOpen) this.takeTheRest(part, tasks, view);
			if (offers.isMet) return true;
			if (offers.hostsAllowed > 1) return false;
		}
	}

	private takeRequired({required = []}: Part): boolean {
		const {offers} = this;
		offers.hostsNeeded = Math.max(offers.hostsNeeded, required.length);
		offers.takeInOrder(offers.places.filter(at => required.includes(offers.hosts[at])));
		return offers.takenCount === required.length;
	}

	private takeTheRest(part: Part, tasks: number, view: View): void {
		const {offers} = this;
		const {total, free} = this.resources.slots;
		if (this.prefersBusyHosts && view.isLater) this.takeByWeightThen(host => Number(free[host] === total[host]));
		else if (part.choice === 'leastLoaded') this.takeByWeightThen((host, at) => -offers.slots[at] / total[host]);
		else if (this.packsSerialAtEnd && tasks === 1) this.takeByWeightThen(host => -host);
		else if (this.topology) this.topology.take(offers);
		else {
			if (offers.takenCount > 0) this.takeNeighbours();
			this.takeRuns();
		}
	}

	/** The run of the first required host: those after it, and then those before. */
	private takeNeighbours(): void {
		const {offers, stretches} = this;
		const {hosts, taken, count} = offers;
		const from = hosts.subarray(0, count).indexOf(taken[0]);
		const isInRun = (at: number) =>
			at >= 0 && at < count && hosts[at] - taken[0] === at - from && stretches[hosts[at]] === stretches[taken[0]];
		for (const step of [1, -1]) for (let at = from + step; offers.isOpen && isInRun(at); at += step) offers.take(at);
	}

	private takeByWeightThen(keyOf: (host: number, at: number) => number): void {
		const {offers, weights} = this;
		const {hosts} = offers;
		const compare = (a: number, b: number) =>
			weights[hosts[a]] - weights[hosts[b]] || keyOf(hosts[a], a) - keyOf(hosts[b], b);
		offers.takeInOrder(offers.places.sort(compare));
	}

	/** The lightest run of neighbours first, and of those the best fit. */
	private takeRuns(): void {
		const {offers, runs, weights} = this;
		const {hosts} = offers;
		const size = this.findRuns();
		while (offers.isOpen) {
			let best = -1;
			let lightest = Infinity;
			let isBestEnough = false;
			for (let run = 0; run < size; run += 3) {
				const weight = weights[hosts[runs[run]]];
				const slots = runs[run + 2];
				if (slots === 0 || weight > lightest) continue;
				const isEnough = offers.suffice(slots, runs[run + 1] - runs[run]);
				if (weight === lightest && !fitsBetter(isEnough, slots, isBestEnough, runs[best + 2])) continue;
				best = run;
				lightest = weight;
				isBestEnough = isEnough;
			}
			if (best < 0) return;
			runs[best + 2] = 0;
			this.takeRun(runs[best], runs[best + 1]);
		}
	}

	private findRuns(): number {
		const {runs, stretches} = this;
		const {hosts, slots, count} = this.offers;
		let size = 0;
		for (let at = 0; at < count; at++) {
			if (slots[at] === 0) continue;
			const isNext = size > 0 && runs[size - 2] === at && hosts[at] === hosts[at - 1] + 1;
			if (!isNext || stretches[hosts[at]] !== stretches[hosts[at - 1]]) {
				runs[size] = at;
				runs[size + 2] = 0;
				size += 3;
			}
			runs[size - 2] = at + 1;
			runs[size - 1] += slots[at];
		}
		return size;
	}

	/** The tightest host that covers the rest, if one more will do; else from left to right. */
	private takeRun(from: number, to: number): void {
		const {offers} = this;
		const {slots} = offers;
		let tightest = -1;
		for (let at = from; at < to && offers.hostsNeeded <= 1; at++)
			if (slots[at] >= offers.slotsLeft && (tightest < 0 || slots[at] < slots[tightest])) tightest = at;
		if (tightest >= 0) offers.take(tightest);
		else for (let at = from; at < to && offers.isOpen; at++) offers.take(at);
	}
}
