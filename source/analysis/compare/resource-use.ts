import {sum} from '../../base/sum.js';
import type {Engine} from '../../engine/engine.js';
import type {Observer} from '../../engine/observer.js';
import type {Run} from '../../scheduler/index.js';

/** Adds up what runs take within the window, other than slots. */
export class ResourceUse implements Observer {
	private readonly amountSeconds = new Map<string, number>();
	private readonly engine: Engine;

	constructor(engine: Engine) {
		this.engine = engine;
	}

	ended(_job: number, _ending: unknown, run?: Run): void {
		if (run) this.requeued(run);
	}

	requeued(run: Run): void {
		const {placement} = run.suspension?.run ?? run;
		if (placement.needs.length === 0) return;
		const {now, state} = this.engine;
		const end = run.suspension?.since ?? now;
		const start = end - run.worked(now);
		state.cluster.resources.forEachAmount(placement, ({name}, _host, amount, duration) => {
			const seconds = Math.min(end, start + duration, state.totals.to) - Math.max(start, state.totals.from);
			if (seconds > 0) this.amountSeconds.set(name, (this.amountSeconds.get(name) ?? 0) + amount * seconds);
		});
	}

	/** The share of each resource that was in use, over a span of so many seconds. */
	shares(span: number): Record<string, number> {
		const entries = this.engine.state.cluster.resources.declaredPools.flatMap(({name, total}) => {
			const used = this.amountSeconds.get(name);
			const available = span * sum(total);
			return used && available > 0 && available < Infinity ? [[name, used / available]] : [];
		});
		return Object.fromEntries(entries);
	}
}
