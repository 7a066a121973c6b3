import {finish, type Work} from '../../base/work.js';
import {longestStretch} from '../../explain/why/wait.js';
import {comparePositions, type Position} from '../../model/events.js';
import type {Debugger} from '../debugger.js';
import {reportHost} from '../host-report.js';
import {paced} from '../paced.js';
import type {Timeline} from '../timeline.js';
import {clamp} from './clamp.js';
import {hostsView} from './hosts.js';
import {type Answer, Inquiries, type Step} from './inquiries.js';
import {jobView} from './job.js';
import {JobList} from './list/job-list.js';
import {RoundsList} from './rounds.js';
import {statusView} from './status.js';
import {tryOnABranch} from './trial.js';
import type {ListName, Showing, Views} from './types.js';

/** While the replay runs, a new look at it takes about this share of the time at most. */
export const LOOKING_SHARE = 1 / 8;

/** What is on the screen while the replay runs. Keys act on it, so that they need not wait for a new look. */
interface Still extends Position {
	readonly of: Timeline;
	readonly timeline: Timeline;
	/** When the next step towards a newer one is due. */
	expires: number;
	renewal?: Work<Timeline>;
	/** The milliseconds that those steps have taken. */
	spent: number;
}

/** One person's view of a debugger: what they can see, where they have scrolled, and what they have selected. */
export class Viewer {
	readonly list: JobList;
	private readonly rounds = new RoundsList();
	private readonly inquiriesOf = new WeakMap<Timeline, Inquiries>();
	private showing: Showing = {pending: 1, rounds: 1};
	private host = 0;
	private selectionsSeen = 0;
	private isStopped = true;
	private still?: Still;
	private fillingLog?: Work;

	constructor(private readonly debug: Debugger) {
		this.list = new JobList(() => this.shown);
	}

	show(showing: Showing): void {
		this.showing = showing;
		this.fillingLog = undefined;
		this.list.resize(showing.pending);
	}

	/** Call it whenever the debugger has done anything, and say whether it will go on running. */
	outdate(isRunning = false): void {
		const {selections, selectedJob, engine} = this.debug;
		const {still} = this;
		const isOvertaken =
			still && (still.of !== this.debug.timeline || comparePositions(still, still.timeline.engine) !== 0);
		this.fillingLog = undefined;
		if (!isRunning || isOvertaken) this.still = undefined;
		if (!this.still) this.list.outdate();
		if (selections !== this.selectionsSeen) this.list.select(selectedJob < 0 ? undefined : selectedJob);
		else if ((this.list.job ?? -1) >= engine.state.jobs.count) this.list.select(undefined);
		this.selectionsSeen = selections;
		this.list.setLongest(this.inquiries.longest);
	}

	followLog(): void {
		this.rounds.follow();
	}

	move(list: ListName, by: number): void {
		const {engine} = this.debug;
		if (list === 'pending') this.list.move(by);
		else if (list === 'hosts') this.host = clamp(this.host + by, engine.state.cluster.resources.hosts.count - 1);
		else this.rounds.move(this.shown, by, this.showing.rounds, this.isStopped);
		if (list === 'pending') this.shareSelection();
	}

	/** Selects a host, or a row among those in view. */
	pick(list: ListName, place: number): void {
		if (list === 'hosts') this.host = place;
		else if (list === 'rounds') this.rounds.pick(this.shown, place, this.showing.rounds, this.isStopped);
		else this.list.pick(place);
		this.shareSelection();
	}

	/** Says what the selected row is, and opens it if it is a group. */
	openRow(): 'group' | 'job' | 'wait' | undefined {
		const {list} = this;
		if (list.openGroup()) return 'group';
		if (list.scope === 'longest') return 'wait';
		list.select(list.job);
		return list.job === undefined ? undefined : 'job';
	}

	openHost(): void {
		const {timeline, engine, console} = this.debug;
		console.print(reportHost(timeline, clamp(this.host, engine.state.cluster.resources.hosts.count - 1)));
	}

	*visitRound(): Work {
		const round = this.rounds.selectedRound;
		if (round === undefined) this.debug.console.print('Select a line with ↑ and ↓ first.');
		else yield* this.debug.gotoRound(round);
	}

	/** The selection stays with its job. */
	visitTime(time: number): Work {
		this.list.select(this.list.job);
		return this.debug.gotoTime(time);
	}

	*visitWait(): Work {
		const stretch = longestStretch((yield* this.awaitAnswer(false))?.wait.stretches ?? []);
		if (stretch) yield* this.visitTime(stretch.from);
	}

	/** Returns what came of it. */
	*trySuggestion(place: number): Work<string> {
		const answer = yield* this.awaitAnswer(true);
		const suggestion = answer?.suggestions?.[place];
		if (!answer) return 'Select a job first; w lists the longest waits.';
		return suggestion
			? yield* paced(tryOnABranch(this.debug, answer.wait, suggestion))
			: 'No change would start it sooner.';
	}

	/** Works for a few milliseconds on what the panes still lack. While the replay runs, that is only a scrolled log. */
	inquire(isRunning = false): Step {
		const {timeline} = this.debug;
		const {rounds} = this.showing;
		const step = this.rounds.readBack(rounds);
		if (step !== 'idle' || isRunning) return step;
		if (!this.fillingLog && timeline.glance(rounds).isShortOf(rounds))
			this.fillingLog = paced(timeline.narrateFully(rounds));
		if (!this.fillingLog) return this.inquireAboutJobs();
		if (!this.fillingLog.next().done) return 'more';
		this.fillingLog = undefined;
		return 'news';
	}

	/** A stopped replay shows its last round in detail. */
	look(mode: 'paused' | 'playing' | 'busy'): Views {
		const {debug, showing} = this;
		const began = performance.now();
		this.isStopped = mode === 'paused';
		if (this.still && this.isStopped) this.outdate();
		const spent = !this.isStopped && began >= (this.still?.expires ?? 0) ? this.renew(mode === 'busy') : undefined;
		const timeline = this.shown;
		const rounds = this.rounds.view(timeline, showing.rounds, this.isStopped);
		const pending = this.list.view();
		const {job} = this.list;
		const lacking = mode === 'playing' ? 'when paused' : 'working';
		this.shareSelection();
		const views = {
			status: statusView(debug),
			hosts: hostsView(timeline, {job, host: showing.hostCursor ? this.host : undefined}),
			pending,
			rounds,
			job: job === undefined ? undefined : jobView(timeline, job, this.inquiries.answerFor(job) ?? lacking),
		};
		if (this.still && spent !== undefined)
			this.still.expires = began + (spent + performance.now() - began) / LOOKING_SHARE;
		return views;
	}

	/**
	 * Takes one step towards a new still, so that a key never waits for all of them. After the last it returns the
	 * milliseconds that the others took.
	 */
	private renew(isAtFullSpeed: boolean): number | undefined {
		const {still, debug} = this;
		const began = performance.now();
		const renewal = still?.renewal ?? debug.timeline.still(this.showing.rounds, isAtFullSpeed);
		const timeline = still ? renewal.next().value : finish(renewal);
		if (timeline) {
			const {round, events} = timeline.engine;
			this.still = {round, events, of: debug.timeline, timeline, expires: 0, spent: 0};
			this.list.outdate();
			return still?.spent ?? 0;
		}
		const took = performance.now() - began;
		if (still) Object.assign(still, {renewal, expires: began + 2 * took, spent: still.spent + took});
		return undefined;
	}

	private inquireAboutJobs(): Step {
		const {list, inquiries} = this;
		const step = inquiries.step(list.scope === 'longest' && !inquiries.longest ? 'longest' : list.job);
		list.setLongest(inquiries.longest);
		if (step === 'news') list.locate();
		return step;
	}

	/** What the panes are of. */
	get shown(): Timeline {
		return this.still?.timeline ?? this.debug.timeline;
	}

	private shareSelection(): void {
		this.debug.selectedJob = this.list.job ?? -1;
	}

	/** For a key that comes before the answer does. */
	private *awaitAnswer(withSuggestions: boolean): Work<Answer | undefined> {
		const answer = () => this.inquiries.answerFor(this.list.job ?? -1);
		const isListed = () => this.list.scope !== 'longest' || this.inquiries.longest;
		this.list.locate();
		while ((withSuggestions || !isListed() || !answer()) && this.inquireAboutJobs() !== 'idle') yield;
		return answer();
	}

	private get inquiries(): Inquiries {
		const {timeline} = this.debug;
		const inquiries = this.inquiriesOf.get(timeline) ?? new Inquiries(timeline);
		this.inquiriesOf.set(timeline, inquiries);
		return inquiries;
	}
}
