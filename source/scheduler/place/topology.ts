import {sum} from '../../base/sum.js';
import type {Hosts} from '../../model/hosts.js';
import type {SlurmSettings} from '../../model/slurm-settings.js';
import {fitsBetter, type Offers} from './offers.js';

interface Switch {
	readonly level: number;
	readonly hosts: ReadonlySet<number>;
}

/** A switch, and the candidates below it that still offer something. */
interface Offering extends Switch {
	readonly places: number[];
	readonly slots: number;
	readonly isEnough: boolean;
}

function bestOf<Each>(all: readonly Each[], isEnough: (each: Each) => boolean, sizeOf: (each: Each) => number): Each {
	return all.reduce((best, each) =>
		fitsBetter(isEnough(each), sizeOf(each), isEnough(best), sizeOf(best)) ? each : best,
	);
}

/** Slurm's `topology/tree`: a job gets hosts below one switch, on few leaves. */
export class Topology {
	private readonly switches: readonly Switch[];
	private readonly fitsBySlots: boolean;

	constructor(
		hosts: Hosts,
		{switches = [], select}: SlurmSettings,
		private readonly weights: Float64Array,
	) {
		const listed = switches.map(({level, hosts: list}) => ({level, hosts: new Set(hosts.find(list))}));
		const loose = [...hosts.names.keys()].filter(host => !listed.some(each => each.hosts.has(host)));
		this.switches = [...listed, {level: 0, hosts: new Set(loose)}];
		this.fitsBySlots = select === 'cons_res';
	}

	take(offers: Offers): void {
		const top = this.lowestThatSuffices(offers);
		if (!top) return;
		const used: Switch[] = [];
		while (offers.isOpen) {
			const leaves = this.offerings(offers, top.places).filter(({level}) => level === 0);
			if (leaves.length === 0) return;
			const leaf = bestOf(
				this.fitsBySlots ? leaves : this.nearest(leaves, used),
				({isEnough}) => isEnough,
				({slots, places}) => (this.fitsBySlots ? slots : places.length),
			);
			used.push(leaf);
			if (this.fitsBySlots) takeByBestFit(offers, leaf.places);
			else offers.takeInOrder(leaf.places);
		}
	}

	/** On as few of the weights as will do. */
	private lowestThatSuffices(offers: Offers): Offering | undefined {
		const {places, hosts} = offers;
		const levels = [...new Set(places.map(at => this.weights[hosts[at]]))].sort((a, b) => a - b);
		for (const heaviest of levels) {
			const light = places.filter(at => this.weights[hosts[at]] <= heaviest);
			const enough = this.offerings(offers, light).filter(({isEnough}) => isEnough);
			if (enough.length > 0) return enough.sort((a, b) => a.level - b.level || a.places.length - b.places.length)[0];
		}
		return undefined;
	}

	private offerings(offers: Offers, among: readonly number[]): Offering[] {
		return this.switches.flatMap(({level, hosts}) => {
			const places = among.filter(at => offers.slots[at] > 0 && hosts.has(offers.hosts[at]));
			const slots = sum(places.map(at => offers.slots[at]));
			return slots > 0 ? {level, hosts, places, slots, isEnough: offers.suffice(slots, places.length)} : [];
		});
	}

	/** Those that have the lowest switch in common with the leaves that are used. */
	private nearest(leaves: Offering[], used: readonly Switch[]): Offering[] {
		const levelJoining = (leaf: Switch) =>
			Math.min(
				...this.switches
					.filter(({hosts}) => [leaf, ...used].every(each => each.hosts.isSubsetOf(hosts)))
					.map(({level}) => level),
			);
		if (used.length === 0) return leaves;
		const levels = leaves.map(levelJoining);
		return leaves.filter((_, index) => levels[index] === Math.min(...levels));
	}
}

function takeByBestFit(offers: Offers, places: readonly number[]): void {
	const {slots} = offers;
	for (let left = places; offers.isOpen && left.length > 0; left = left.filter(at => slots[at] > 0)) {
		offers.take(
			bestOf(
				left,
				at => slots[at] >= offers.slotsLeft,
				at => slots[at],
			),
		);
	}
}
