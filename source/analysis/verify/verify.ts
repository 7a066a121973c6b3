import {InputError} from '../../base/errors.js';
import {Phase} from '../../engine/eligibility.js';
import {Engine, Next} from '../../engine/engine.js';
import {imposedBy} from '../../engine/imposed-round.js';
import {ReasonTracker} from '../../engine/reason-tracker.js';
import {traceText} from '../../explain/trace.js';
import {inspectTurn} from '../../explain/turn.js';
import {decisionsEqual} from '../../model/equality.js';
import {JobLabels} from '../../model/job-labels.js';
import type {MainReason} from '../../model/reason.js';
import {compareMoments, partsOf, type RecordedDecision, type Recording} from '../../model/recording.js';
import type {Workload} from '../../model/workload.js';
import type {Eviction, ImposedRound, Run} from '../../scheduler/index.js';
import {arePreemptionsAsRecorded, isAsRecorded, preemptionFor} from './as-recorded.js';
import {decisionText, type Mismatch, partsText, pendText, type Verification} from './result.js';

type Kind = RecordedDecision['kind'];

/** Compares each round before it is applied, and has the recorded one applied where they differ. */
class Verifier {
	private readonly engine: Engine;
	private readonly recording: Recording;
	private readonly strict: boolean;
	private readonly reasons: ReasonTracker;
	private readonly byKind = {DISPATCH: 0, PEND: 0, PREEMPT: 0};
	private first?: Mismatch;
	private nextIndex = 0;
	private decisions = 0;
	private withoutDetail = 0;
	/** Of the jobs that pend. */
	private readonly recordedReasons = new Map<number, MainReason>();
	/** Jobs whose reason has changed on either side since it was compared. */
	private readonly unchecked = new Set<number>();
	/** Jobs that the engine would have started and the recording has not yet: each is one mismatch, however long. */
	private readonly overruled = new Set<number>();

	constructor(workload: Workload, recording: Recording, strict: boolean) {
		const engine = new Engine({...workload, opensAt: undefined});
		this.engine = engine;
		this.recording = recording;
		this.strict = strict;
		this.reasons = new ReasonTracker(engine);
		engine.observe(this.reasons);
		engine.observe({round: starts => this.forget(starts)});
		engine.review.reviewer = (decided, evictions) => this.review(decided, evictions);
	}

	run(): Verification {
		const {engine, recording, byKind} = this;
		for (let next = engine.peek(); next !== Next.End; next = engine.peek()) {
			const moment = next === Next.Round ? engine.nextMoment : {at: engine.nextTime, nth: 1};
			if (compareMoments(moment, recording.last) > 0) break;
			const due = this.nextIndex < recording.count ? recording.momentOf(this.nextIndex).at : Infinity;
			// What was recorded in a round that is idle here must still be compared.
			if (next === Next.IdleRound && due <= engine.nextTime) engine.perform(Next.Round);
			else engine.perform(next, Infinity, Math.min(due - 1, recording.last.at));
		}
		this.skipRounds(() => true);
		return {
			rounds: engine.round,
			decisions: this.decisions,
			mismatches: byKind.DISPATCH + byKind.PEND + byKind.PREEMPT,
			byKind,
			pendsWithoutDetail: this.strict ? this.withoutDetail : undefined,
			first: this.first,
		};
	}

	private get labels(): JobLabels {
		return JobLabels.of(this.engine.state.jobs);
	}

	private forget(starts: readonly Run[]): void {
		for (const {job} of starts) {
			this.recordedReasons.delete(job);
			this.overruled.delete(job);
		}
	}

	private take(): readonly RecordedDecision[] {
		const decisions = this.recording.decisionsOf(this.nextIndex++);
		this.decisions += decisions.length;
		return decisions;
	}

	/** Passes recorded rounds that the engine did not hold, each one mismatch, and returns their decisions. */
	private skipRounds(isPast: (index: number) => boolean): RecordedDecision[] {
		const late: RecordedDecision[] = [];
		while (this.nextIndex < this.recording.count && isPast(this.nextIndex)) {
			const {at} = this.recording.momentOf(this.nextIndex);
			const decisions = this.take();
			if (decisions.length > 0) this.reject(decisions[0], 'no round at this time', at);
			for (const decision of decisions) late.push(decision);
		}
		return late;
	}

	private review(decided: readonly Run[], evictions: readonly Eviction[]): ImposedRound | undefined {
		const {engine, recording} = this;
		const order = (index: number) => compareMoments(recording.momentOf(index), engine.nextMoment);
		const late = this.skipRounds(index => order(index) < 0);
		const own = this.nextIndex < recording.count && order(this.nextIndex) === 0 ? this.take() : [];
		const recorded = late.length > 0 ? [...late, ...own] : own;
		this.notePends(recorded);
		const moves = recorded.filter(({kind}) => kind !== 'PEND');
		const dispatches = moves.filter(move => move.kind === 'DISPATCH');
		const startsAgree =
			dispatches.length === decided.length &&
			dispatches.every((move, at) => isAsRecorded(engine.state, decided[at], move));
		if (startsAgree && arePreemptionsAsRecorded(engine.state, evictions, moves)) {
			this.compareReasons(own, decided);
			return undefined;
		}
		const imposed = this.carryOut(moves);
		if (imposed && late.length === 0) this.compareMoves(moves, imposed, decided, evictions);
		return imposed && startsAgree && this.isBelied(imposed, evictions) ? undefined : imposed;
	}

	/** Whether the recording spares one of the engine's victims, and yet has it pend or start in its next round. */
	private isBelied({victims}: ImposedRound, evictions: readonly Eviction[]): boolean {
		const next = this.nextIndex < this.recording.count ? this.recording.decisionsOf(this.nextIndex) : [];
		const waiting = next
			.flatMap(decision => (decision.kind === 'PEND' ? decision.jobs : decision.job))
			.flatMap(label => this.labels.find(label) ?? []);
		return evictions.some(({run: {job}}) => !victims.has(job) && waiting.some(([from, to]) => from <= job && job < to));
	}

	/** Undefined, after a mismatch, if the recorded round cannot be applied: then the engine's stands. */
	private carryOut(moves: readonly RecordedDecision[]): ImposedRound | undefined {
		const problemWith = (some: readonly RecordedDecision[]) => {
			try {
				return imposedBy(this.engine.state, some);
			} catch (error) {
				if (error instanceof InputError) return error;
				throw error;
			}
		};
		const imposed = problemWith(moves);
		if (!(imposed instanceof InputError)) return imposed;
		this.reject(moves.find(move => problemWith([move]) instanceof InputError) ?? moves[0], imposed.problem);
		return undefined;
	}

	/** In the order of the walk, up to the first job that only one side starts: what comes after follows from that. */
	private compareMoves(
		moves: readonly RecordedDecision[],
		imposed: ImposedRound,
		decided: readonly Run[],
		evictions: readonly Eviction[],
	): void {
		const {state} = this.engine;
		const dispatches = moves.filter(move => move.kind === 'DISPATCH');
		const preemptions = moves.filter(move => move.kind === 'PREEMPT');
		const recorded = new Map(imposed.starts.map(({job}, at) => [job, dispatches[at]]));
		const computed = new Map(decided.map(run => [run.job, run]));
		const {order} = state.scheduler;
		const jobs = [...new Set([...recorded.keys(), ...computed.keys(), ...imposed.victims.values()])].sort((a, b) =>
			order.before(a, b) ? -1 : 1,
		);
		for (const job of jobs) {
			const [move, run] = [recorded.get(job), computed.get(job)];
			const victims = [
				preemptions.find(other => other.job === this.labels.label(job)),
				preemptionFor(state, evictions, job),
			] as const;
			if (!decisionsEqual(...victims)) {
				const [was, is] = victims.map(decision => (decision ? decisionText(decision) : 'no preemption'));
				if (!this.overruled.has(job)) this.report('PREEMPT', job, () => [was, is]);
				break;
			}
			if (run && move && isAsRecorded(state, run, move)) continue;
			if (!this.overruled.has(job)) {
				this.report('DISPATCH', job, () => [
					move ? decisionText(move) : pendText(this.recordedReasons.get(job)),
					run
						? partsText(partsOf(run.placement, state.cluster.resources.hosts), run.placement.queue)
						: pendText(this.reasons.reasonOf(job)),
				]);
			}
			if (!move || !run) break;
		}
		for (const {job} of decided) if (!recorded.has(job)) this.overruled.add(job);
	}

	private notePends(recorded: readonly RecordedDecision[]): void {
		for (const [from, to] of this.reasons.changed) for (let job = from; job < to; job++) this.unchecked.add(job);
		for (const decision of recorded) {
			if (decision.kind !== 'PEND') continue;
			for (const label of decision.jobs) {
				const ranges = this.labels.find(label);
				if (!ranges) this.reject({...decision, jobs: [label]}, 'there is no such job');
				for (const [from, to] of ranges ?? []) {
					for (let job = from; job < to; job++) {
						this.recordedReasons.set(job, decision.reason);
						this.unchecked.add(job);
					}
				}
			}
		}
	}

	/** For a round whose starts agree; elsewhere reasons differ because the starts do. */
	private compareReasons(own: readonly RecordedDecision[], decided: readonly Run[]): void {
		const {engine, unchecked, recordedReasons} = this;
		if (unchecked.size === 0) return;
		const started = new Set(decided.map(({job}) => job));
		const reasonOf = (job: number) =>
			engine.state.phases[job] === Phase.Pending && !started.has(job) ? this.reasons.reasonOf(job) : undefined;
		const stated = new Set<number>();
		for (const decision of own) {
			if (decision.kind !== 'PEND') continue;
			const firsts = decision.jobs.flatMap(label => this.labels.find(label)?.[0][0] ?? []);
			for (const job of firsts) stated.add(job);
			if (!this.strict) continue;
			if (!decision.detail) this.withoutDetail += decision.jobs.length;
			else if (reasonOf(firsts[0]) === decision.reason) this.compareDetail(firsts[0], decision);
		}
		const {id} = engine.state.jobs;
		let lastId = Number.NaN;
		for (const job of unchecked) {
			const [recorded, computed] = [recordedReasons.get(job), reasonOf(job)];
			if (recorded === computed || (!computed && !stated.has(job)) || id[job] === lastId) continue;
			// The elements of an array are one mismatch.
			lastId = id[job];
			this.report('PEND', job, () => [pendText(recorded), pendText(computed)]);
		}
		unchecked.clear();
	}

	private compareDetail(row: number, {reason: main, detail}: Extract<RecordedDecision, {kind: 'PEND'}>): void {
		const job = this.labels.label(row);
		const recorded = {hosts: [], resources: [], ...detail, main};
		const reason = inspectTurn(this.engine, row, 'summary')?.diagnosis?.reason;
		if (decisionsEqual({kind: 'PEND', job, reason: recorded}, reason && {kind: 'PEND', job, reason}, true)) return;
		this.report('PEND', row, () => [pendText(main, detail), pendText(reason?.main, reason)]);
	}

	private report(kind: Kind, job: number, texts: () => [recorded: string, computed: string]): void {
		this.byKind[kind]++;
		if (this.first) return;
		const {engine} = this;
		const [recorded, computed] = texts();
		const trace = traceText(inspectTurn(engine, job)?.trace);
		const place = {round: engine.round + 1, time: engine.nextTime, job: this.labels.label(job)};
		this.first = {kind, ...place, recorded, computed, trace};
	}

	/** A recorded decision that has no counterpart. */
	private reject(decision: RecordedDecision, computed: string, time = this.engine.nextTime): void {
		this.byKind[decision.kind]++;
		if (this.first) return;
		const {engine} = this;
		const job = decision.kind === 'PEND' ? decision.jobs[0] : decision.job;
		const row = engine.review.isUnderWay ? this.labels.find(job)?.[0][0] : undefined;
		const trace = row === undefined ? [] : traceText(inspectTurn(engine, row)?.trace);
		const recorded = decisionText(decision);
		this.first = {kind: decision.kind, round: engine.round + 1, time, job, recorded, computed, trace};
	}
}

/** Replays a recording's events, and compares the engine's decisions with its own. */
export function verify(workload: Workload, strict = false): Verification {
	if (workload.recording) return new Verifier(workload, workload.recording, strict).run();
	throw new InputError('not a recording: make one with xce-sim run FILE --record OUT.replay', {file: workload.name});
}
