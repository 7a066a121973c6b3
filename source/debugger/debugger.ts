import {summarize} from '../analysis/summary.js';
import {neverStartedLines} from '../analysis/summary-text.js';
import {formatTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {formatCount, plural} from '../base/units.js';
import {finish, type Work} from '../base/work.js';
import {type Change, comparePositions, type Intervention, type Position} from '../model/events.js';
import {jobName} from '../model/job-ids.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {nothing} from './arguments.js';
import {Breakpoints, type Hits} from './breakpoints/breakpoints.js';
import type {Console} from './command.js';
import {completeLine, resolveLine} from './command-line.js';
import {commands} from './commands/list.js';
import {inSlices} from './in-slices.js';
import {eventLine, plainText} from './log-text.js';
import {type Goal, moveBackToStop, moveForward, moveTo} from './mover.js';
import {Timeline} from './timeline.js';
import {Tracing} from './tracing.js';
import {type Pace, Transcript} from './transcript.js';

const toSitePolicy: Change = {type: 'CONFIG', settings: {policy: 'site'}, text: 'policy=site'};

/** One replay under a person's control. The dashboard, `repl` and scripts all drive this, with one command set. */
export class Debugger {
	readonly tracing = new Tracing();
	readonly breakpoints = new Breakpoints();
	timeline: Timeline;
	/** While `timeline` is a branch: what it branched from, standing where it did. */
	original?: Timeline;
	/** The job of the last stop, or the last one asked about; else −1. */
	selectedJob = -1;
	/** How many times a job has been selected, and a breakpoint has stopped the replay. A screen follows when they rise. */
	selections = 0;
	stops = 0;
	failedExpectations = 0;
	hasQuit = false;
	private readonly transcripts = new WeakMap<Timeline, Transcript>();
	private stoppedBeforeEventAt?: Position;
	private repeatable = '';

	constructor(
		workload: Workload,
		readonly console: Console,
	) {
		this.timeline = new Timeline(workload);
		if (workload.opensAt) finish(moveTo(this.timeline, workload.opensAt));
	}

	get engine() {
		return this.timeline.engine;
	}

	/** Whether it has come to the last poll of a live cluster. */
	get isAtPresent(): boolean {
		return !!this.engine.workload.live && !this.original && this.engine.isComplete;
	}

	/** `at round 12 · day 2 09:12:40`, or `before round 13 · …`. */
	get place(): string {
		const {round, now, events, workload} = this.engine;
		const time = formatTime(now, workload.calendar);
		return events > 0 || round === 0
			? `before round ${formatCount(round + 1)} · ${time}`
			: `at round ${formatCount(round)} · ${time}`;
	}

	/** Runs one command line. An `InputError` means that it was not understood. Abandon it with `return()`. */
	*execute(line: string): Work {
		const text = line.trim() || this.repeatable;
		if (!text || text.startsWith('#')) return;
		const {command, rest} = resolveLine(commands, text);
		this.repeatable = command.repeats ? text : '';
		if (!command.usage) nothing(rest);
		const work = command.run(this, rest);
		if (work) yield* inSlices(work);
	}

	/** Blank lines do nothing here, and the first line that is not understood ends it. */
	*executeScript(lines: readonly string[], file: string, firstLine = 1): Work {
		for (const [index, line] of lines.entries()) {
			try {
				if (line.trim() && !this.hasQuit) yield* this.execute(line);
			} catch (error) {
				const lacksLine = error instanceof InputError && error.place.line === undefined;
				throw lacksLine ? new InputError(error.message, {file, line: firstLine + index}) : error;
			}
			yield;
		}
	}

	/** The whole lines that `line` could become. */
	complete(line: string): string[] {
		return completeLine(commands, line, this);
	}

	select(job: number): void {
		this.selectedJob = job;
		this.selections++;
	}

	/** Plays forward, and says why it stopped if a breakpoint or the end of the replay stopped it. */
	*advance(goal: Goal, pace: Pace): Work {
		if (this.isAtPresent) return this.console.print('this is the present; set policy=site simulates what comes next');
		if (this.engine.isComplete) return this.console.print('replay complete: there is nothing more to run');
		const hits = yield* this.playAndPrint(goal, pace, this.breakpoints);
		if (hits) this.announce(hits);
		if (!this.engine.isComplete) return;
		if (this.isAtPresent) return this.console.print('back at the present, and following it');
		this.console.print(`replay complete ${this.place}`);
		for (const line of neverStartedLines(summarize(this.engine))) this.console.print(`never started: ${line}`);
	}

	/** Plays to the end of what a live cluster has reported, unless a breakpoint stops it. */
	*catchUp(): Work {
		const hits = yield* this.playAndPrint({}, 'running', this.breakpoints);
		if (hits) this.announce(hits);
	}

	*reverse(): Work {
		const hits = yield* moveBackToStop(this.timeline, this.breakpoints);
		if (hits) this.announce(hits);
		else this.console.print(`no earlier stop; at the beginning, ${this.place}`);
	}

	/** Goes to the end of a round, past or future, printing nothing. */
	gotoRound(round: number): Work {
		return moveTo(this.timeline, {round, events: 0});
	}

	/** Goes to just after everything that happens by `time`, printing nothing. */
	*gotoTime(time: number): Work {
		const {engine, history} = this.timeline;
		const checkpoint = history.latest(({now}) => now <= time);
		if (engine.now > time || comparePositions(engine, checkpoint) < 0) engine.restore(checkpoint);
		yield* moveForward(this.timeline, {time});
	}

	/** Goes `share` of the way along the timeline, printing nothing. */
	*gotoProgress(share: number): Work {
		const {engine, history, progress} = this.timeline;
		// No more jobs have ended than have been submitted, so this one is not too late.
		const checkpoint = history.latest(({state}) => state.nextJob < share * state.firstAdded);
		if (progress >= share || comparePositions(engine, checkpoint) < 0) engine.restore(checkpoint);
		yield* moveForward(this.timeline, share < 1 ? {progress: share} : {});
	}

	/** How many of the branch's changes are still to come. A change made here drops them. */
	get changesAhead(): number {
		return (this.engine.workload.interventions ?? []).filter(change => comparePositions(change, this.engine) >= 0)
			.length;
	}

	/** Makes a change here and now, on the one branch. Changes that the branch had later than here are dropped. */
	*intervene(change: Change): Work {
		const {round, events, workload, state} = this.engine;
		const newPolicy = 'settings' in change ? change.settings.policy : undefined;
		const isOnRecord = followsRecord(state.site);
		const leavesRecord = isOnRecord && !!workload.live && !newPolicy;
		if (followsRecord({policy: newPolicy ?? state.site.policy}) && !leavesRecord) {
			return this.console.warn(
				isOnRecord
					? 'declined: the record cannot be changed; set policy=easy branches into a simulation'
					: 'declined: a simulation cannot rejoin the record',
			);
		}
		const earlier = (workload.interventions ?? []).filter(other => comparePositions(other, this.engine) < 0);
		if (this.changesAhead > 0)
			this.console.warn(`dropped ${plural(this.changesAhead, 'change')} that came later than here, ${this.place}`);
		if (!this.original)
			this.console.print(`branch begins ${this.place}; diff compares it with the original, undo drops it`);
		if (isOnRecord && workload.live) this.console.print('unfinished jobs are taken to run to their limits');
		const made: Intervention[] = [{round, events, change}];
		// The change comes first, so that the policy does not start the very job that it is about.
		if (leavesRecord) made.push({round: round + 1, events: 0, change: toSitePolicy});
		this.original ??= this.timeline;
		this.timeline = new Timeline({...workload, interventions: [...earlier, ...made]}, this.timeline);
		yield* this.playAndPrint({position: {round: round + made.length, events: 0}}, 'stepping');
	}

	dropBranch(): void {
		this.timeline = this.original ?? this.timeline;
		this.original = undefined;
		if (this.selectedJob >= this.engine.state.jobs.count) this.select(-1);
	}

	private *playAndPrint(goal: Goal, pace: Pace, breakpoints?: Breakpoints): Work<Hits | undefined> {
		const {timeline, engine, tracing, stoppedBeforeEventAt} = this;
		const transcript = this.console.showsLog ? this.transcriptOf(timeline) : undefined;
		const isTracing = tracing.isOn && (pace === 'stepping' || !!transcript);
		const aroundRound = () => {
			const traces = tracing.rehearse(engine);
			return () => void (traces.length > 0 && !transcript?.isRepeating && this.console.print(traces));
		};
		if (transcript) transcript.pace = pace;
		try {
			return yield* moveForward(timeline, goal, {
				breakpoints,
				isAtStop: stoppedBeforeEventAt && comparePositions(engine, stoppedBeforeEventAt) === 0,
				showsEachRound: pace === 'stepping' && (!!transcript || isTracing),
				needsReasons: !!transcript,
				aroundRound: isTracing ? aroundRound : undefined,
			});
		} finally {
			transcript?.flush();
			if (transcript) transcript.pace = undefined;
		}
	}

	private transcriptOf(timeline: Timeline): Transcript {
		let transcript = this.transcripts.get(timeline);
		if (!transcript) {
			transcript = new Transcript(timeline.engine, timeline.liveReasons, line => this.console.print(line));
			timeline.engine.observe(transcript);
			this.transcripts.set(timeline, transcript);
		}
		return transcript;
	}

	private announce(hits: Hits): void {
		const {state, round, events, workload} = this.engine;
		const [{event}] = hits;
		const subject = hits.find(({job}) => job >= 0);
		this.stops++;
		this.stoppedBeforeEventAt = event && {round, events};
		if (subject) this.select(subject.job);
		const where = event
			? `stopped before ${plainText(eventLine(state.jobs, event))} at ${formatTime(event.time, workload.calendar)}`
			: `stopped ${this.place}`;
		for (const [index, {breakpoint, job, values}] of hits.entries()) {
			breakpoint.hits++;
			const notes = [
				index === 0 ? where : 'here too',
				!event && job >= 0 && `for job ${jobName(state.jobs, job)}`,
				values && values[1] !== true && `was ${values[0] ?? 'not set'}, is ${values[1] ?? 'not set'}`,
			];
			this.console.print(`Breakpoint ${breakpoint.number} (${breakpoint.text}): ${notes.filter(Boolean).join(', ')}`);
		}
	}
}
