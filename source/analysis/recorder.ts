import type {Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import {inspectTurn} from '../explain/turn.js';
import type {JobRange} from '../model/events.js';
import {submissionEnd} from '../model/jobs.js';
import type {MainReason} from '../model/reason.js';
import type {DecisionSink, ReasonDetail} from '../model/recording.js';
import type {Eviction, Run} from '../scheduler/index.js';
import {evictionsFor} from './verify/as-recorded.js';

/** How many looks at a host or at a pending job a recording spends on whole reasons, unless it is to have them all. */
const DETAIL_BUDGET = 100_000;
const MOST_HOSTS_FOR_DETAIL = 1000;
const LOOKS_FOR_ANY_DETAIL = 40;

/** Tells a sink each round's preemptions and starts, and the reasons that changed in it. */
export class Recorder implements Observer {
	private readonly engine: Engine;
	private readonly sink: DecisionSink;
	private readonly reasons: ReasonTracker;
	private readonly details = new Map<number, ReasonDetail>();
	private budget: number;

	constructor(engine: Engine, sink: DecisionSink, allDetails = false) {
		this.engine = engine;
		this.sink = sink;
		const isSmall = engine.state.cluster.resources.hosts.count <= MOST_HOSTS_FOR_DETAIL;
		this.budget = allDetails ? Infinity : DETAIL_BUDGET;
		this.reasons = new ReasonTracker(engine);
		engine.observe(this.reasons);
		engine.observe(this);
		if (!isSmall && !allDetails) return;
		engine.review.reviewer = () => {
			this.findDetails();
			if (this.budget <= 0) engine.review.reviewer = undefined;
			return undefined;
		};
	}

	round(starts: readonly Run[], evictions: readonly Eviction[]): void {
		const {sink, details} = this;
		const {hosts} = this.engine.state.cluster.resources;
		for (let index = 0; index < starts.length; index++) {
			const {job, placement} = starts[index];
			const victims = evictions.length > 0 && evictionsFor(evictions, job).map(({run}) => run.job);
			if (victims && victims.length > 0) sink.preempt(job, victims);
			sink.dispatch(job, placement, hosts);
		}
		if (this.reasons.changed.length === 0) return;
		const groups: {reason: MainReason; ranges: JobRange[]}[] = [];
		this.forEachChange((from, to, reason) => {
			const detail = details.size > 0 && details.get(from);
			const group = groups.find(other => other.reason === reason);
			if (detail) sink.pend([[from, to]], reason, detail);
			else if (group) group.ranges.push([from, to]);
			else groups.push({reason, ranges: [[from, to]]});
		});
		for (const {ranges, reason} of groups) sink.pend(ranges, reason);
		if (details.size > 0) details.clear();
	}

	private findDetails(): void {
		const {engine} = this;
		const {cluster, waiting} = engine.state;
		this.forEachChange(job => {
			this.budget -= LOOKS_FOR_ANY_DETAIL + cluster.resources.hosts.count + waiting.size;
			const reason = this.budget > 0 && inspectTurn(engine, job, 'summary')?.diagnosis?.reason;
			if (reason) this.details.set(job, {hosts: reason.hosts, resources: reason.resources});
		});
	}

	/** By job, or by alike elements of an array. */
	private forEachChange(visit: (from: number, to: number, reason: MainReason) => void): void {
		const {reasons} = this;
		for (const [from, to] of reasons.changed) {
			for (let job = from, end = from; job < to; job = end) {
				end = reasons.sameUntil(job, submissionEnd(this.engine.state.jobs, job, to));
				const reason = reasons.reasonOf(job);
				if (reason) visit(job, end, reason);
			}
		}
	}
}
