import type {Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';

const BUCKETS = 512;

/** Utilization and queue length over the time played, in buckets that widen as the replay grows. */
export class UsageSeries implements Observer {
	private readonly origin: number;
	private width = 1;
	/** Integrals over each bucket, up to `sampledUntil`. */
	private busy = new Float64Array(BUCKETS);
	private queued = new Float64Array(BUCKETS);
	private sampledUntil: number;
	private busyNow = 0;
	private queuedNow = 0;

	/** With `past`, it begins as a copy of that one up to the engine's present. */
	constructor(
		private readonly engine: Engine,
		past?: UsageSeries,
	) {
		this.origin = past?.origin ?? engine.now;
		this.sampledUntil = engine.now;
		if (!past) return;
		this.width = past.width;
		const whole = Math.floor((engine.now - this.origin) / past.width);
		this.busy.set(past.busy.subarray(0, whole));
		this.queued.set(past.queued.subarray(0, whole));
		this.sampledUntil = this.origin + whole * past.width;
		this.sample();
	}

	round(): void {
		const {now} = this.engine;
		if (now < this.sampledUntil) return;
		while (now - this.origin >= BUCKETS * this.width) this.widen();
		while (this.sampledUntil < now) {
			const bucket = Math.floor((this.sampledUntil - this.origin) / this.width);
			const end = Math.min(now, this.origin + (bucket + 1) * this.width);
			this.busy[bucket] += this.busyNow * (end - this.sampledUntil);
			this.queued[bucket] += this.queuedNow * (end - this.sampledUntil);
			this.sampledUntil = end;
		}
		this.sample();
	}

	idleRounds(): void {
		this.round();
	}

	/** Means up to the engine's present, oldest first; the last value is the present itself. Utilization is 0 to 1. */
	read(): {utilization: number[]; queueLength: number[]} {
		const {now, state} = this.engine;
		const whole = Math.floor((Math.min(now, this.sampledUntil) - this.origin) / this.width);
		const means = (integrals: Float64Array) => Array.from(integrals.subarray(0, whole), value => value / this.width);
		return {
			utilization: [...means(this.busy), state.usedSlots / state.cluster.resources.totalSlots],
			queueLength: [...means(this.queued), state.waiting.size],
		};
	}

	private sample(): void {
		const {usedSlots, cluster, waiting} = this.engine.state;
		this.busyNow = usedSlots / cluster.resources.totalSlots;
		this.queuedNow = waiting.size;
	}

	private widen(): void {
		const merged = (values: Float64Array) =>
			values.map((_, at) => (2 * at < BUCKETS ? values[2 * at] + values[2 * at + 1] : 0));
		this.busy = merged(this.busy);
		this.queued = merged(this.queued);
		this.width *= 2;
	}
}
