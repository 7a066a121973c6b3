import {plural} from '../base/units.js';
import {Phase} from '../engine/eligibility.js';
import type {Engine} from '../engine/engine.js';
import {type TraceLevel, traceText} from '../explain/trace.js';
import {inspectTurn} from '../explain/turn.js';
import type {JobRange} from '../model/events.js';

const TRACES_A_ROUND = 50;

/** The jobs whose traces are printed as rounds go by. */
export class Tracing {
	level: TraceLevel = 'full';
	jobs: JobRange[] | 'all' = [];

	get isOn(): boolean {
		return this.jobs.length > 0;
	}

	/** Their traces for the round that the engine stands before. */
	rehearse(engine: Engine): string[] {
		const {phases, waiting, scheduler} = engine.state;
		const ranges = this.jobs === 'all' ? waiting.ranges : this.jobs;
		const pending = new Set<number>();
		for (const [from, to] of ranges)
			for (let job = from; job < to; job++) if (phases[job] === Phase.Pending) pending.add(job);
		const shown = [...pending].sort((a, b) => scheduler.order.compare(a, b)).slice(0, TRACES_A_ROUND);
		const lines = shown.flatMap(job => traceText(inspectTurn(engine, job, this.level)?.trace));
		return shown.length < pending.size
			? [...lines, `[trace] ${plural(pending.size - shown.length, 'more job')} left out`]
			: lines;
	}
}
