import {lastOfJobs} from '../analysis/find-job.js';
import {summarizing} from '../analysis/idle-hosts.js';
import {type JobRow, jobRows} from '../analysis/job-rows.js';
import type {Summary} from '../analysis/summary.js';
import {finish} from '../base/work.js';
import {Engine, Next} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {waitJson} from '../explain/why/json.js';
import {suggest} from '../explain/why/suggest.js';
import {explainWait} from '../explain/why/wait.js';
import {allJobs, type Workload} from '../model/workload.js';
import {Audience, type Observer} from './observer.js';
import {type JobField, type Policy, type UsualField, withPolicy} from './policy.js';

/** What `why --json` prints. */
export type Explanation = ReturnType<typeof waitJson>;

/** One playing of a workload, which stands before its first round until it is moved. Times are in seconds. */
export class Replay<Field extends JobField = UsualField> {
	private readonly engine: Engine;
	private readonly outcomes: Outcomes;
	private readonly audience: Audience;
	private readonly summarize: () => Summary;

	constructor(workload: Workload, policy: Policy<Field> = {}) {
		this.engine = new Engine(withPolicy(workload, policy));
		this.outcomes = new Outcomes(this.engine);
		this.engine.observe(this.outcomes);
		this.summarize = summarizing(this.engine);
		this.audience = new Audience(this.engine);
	}

	/** Of what it last did. */
	get time(): number {
		return this.engine.now;
	}

	/** How many rounds have been held. */
	get round(): number {
		return this.engine.round;
	}

	get isComplete(): boolean {
		return this.engine.isComplete;
	}

	observe(observer: Observer): this {
		this.audience.add(observer);
		return this;
	}

	/** Plays that many rounds, with the events before each. */
	step(rounds = 1): this {
		this.engine.run(this.engine.round + rounds);
		return this;
	}

	/** Plays all that happens up to that time, its own round included. */
	until(time: number): this {
		const {engine} = this;
		for (let next = engine.peek(); next !== Next.End && engine.nextTime <= time; next = engine.peek())
			engine.perform(next, Infinity, time);
		return this;
	}

	finish(): this {
		this.engine.run();
		return this;
	}

	/** The rows of `run --jobs`, as they are now. A job that is yet to be submitted has no `state`. */
	jobs(): JobRow[] {
		return [...jobRows(this.engine, this.outcomes)];
	}

	/** What `run --json` prints. It plays to the end first. */
	summary(): Summary {
		return this.finish().summarize();
	}

	/** Why a job waits in the whole replay, or pends at a time. It leaves this replay where it stands. */
	explain(job: string | number, {at}: {readonly at?: number} = {}): Explanation {
		const {workload} = this.engine;
		const wait = finish(explainWait(workload, lastOfJobs(allJobs(workload), String(job)), {at}));
		return waitJson(wait, finish(suggest(wait)));
	}
}

/** A replay that has been played to its end. */
export function run<Field extends JobField = UsualField>(workload: Workload, policy?: Policy<Field>): Replay<Field> {
	return new Replay(workload, policy).finish();
}
