import {finish, type Work} from '../../base/work.js';
import {longestStretch} from '../../explain/why/wait.js';
import {comparePositions, type Position} from '../../model/events.js';
import type {Debugger} from '../debugger.js';
import {reportHost} from '../host-report.js';
import {inSlices} from '../in-slices.js';
import type {Scene} from '../scene.js';
import type {Timeline} from '../timeline.js';
import {clamp} from './clamp.js';
import {hostsView} from './hosts.js';
import {jobView} from './job.js';
import {JobList} from './list/job-list.js';
import {RoundsList} from './rounds.js';
import {statusView} from './status.js';
import {tryOnABranch} from './try-suggestion.js';
import type {ListName, Viewport, Views} from './types.js';
import {type Answer, type Progress, WaitExplainer} from './wait-explainer.js';

/** While the replay runs, making views of it takes about this share of the time at most. */
export const VIEWING_SHARE = 1 / 8;

/** What is on the screen while the replay runs. Keys act on it, so that they need not wait for a newer scene. */
interface Frozen extends Position {
	readonly timeline: Timeline;
	readonly scene: Scene;
	/** When the next step towards a newer scene is due. */
	expires: number;
	/** The work of making that scene, and the milliseconds that it has taken so far. */
	renewal?: Work<Scene>;
	spent: number;
}

/** One person's view of a debugger: what they can see, where they have scrolled, and what they have selected. */
export class Viewer {
	readonly list: JobList;
	private readonly rounds = new RoundsList();
	private readonly explainers = new WeakMap<Timeline, WaitExplainer>();
	private viewport: Viewport = {pending: 1, rounds: 1};
	private host = 0;
	private selectionsSeen = 0;
	private isPaused = true;
	private frozen?: Frozen;
	private fillingLog?: Work;

	constructor(private readonly debug: Debugger) {
		this.list = new JobList(() => this.shown);
	}

	show(viewport: Viewport): void {
		this.viewport = viewport;
		this.fillingLog = undefined;
		this.list.resize(viewport.pending);
	}

	/** Call it whenever the debugger has done anything, and say whether it will go on running. */
	invalidate(isRunning = false): void {
		const {selections, selectedJob, engine} = this.debug;
		const {frozen} = this;
		const isStale =
			frozen && (frozen.timeline !== this.debug.timeline || comparePositions(frozen, frozen.scene.engine) !== 0);
		this.fillingLog = undefined;
		if (!isRunning || isStale) this.frozen = undefined;
		if (!this.frozen) this.list.invalidate();
		if (selections !== this.selectionsSeen) this.list.select(selectedJob < 0 ? undefined : selectedJob);
		else if ((this.list.job ?? -1) >= engine.state.jobs.count) this.list.select(undefined);
		this.selectionsSeen = selections;
		this.list.setLongest(this.explainer.longest);
	}

	followLog(): void {
		this.rounds.follow();
	}

	move(list: ListName, by: number): void {
		const {engine} = this.debug;
		if (list === 'pending') this.list.move(by);
		else if (list === 'hosts') this.host = clamp(this.host + by, engine.state.cluster.resources.hosts.count - 1);
		else this.rounds.move(this.shown, by, this.viewport.rounds, this.isPaused);
		if (list === 'pending') this.shareSelection();
	}

	/** Selects a host, or a row among those in view. */
	pick(list: ListName, place: number): void {
		if (list === 'hosts') this.host = place;
		else if (list === 'rounds') this.rounds.pick(this.shown, place, this.viewport.rounds, this.isPaused);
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

	/** Goes to a time, and keeps the same job selected. */
	visitTime(time: number): Work {
		this.list.select(this.list.job);
		return this.debug.gotoTime(time);
	}

	*visitWait(): Work {
		const stretch = longestStretch((yield* this.awaitAnswer(false))?.wait.stretches ?? []);
		if (stretch) yield* this.visitTime(stretch.from);
	}

	/** Returns a sentence on how the job's wait changed. */
	*trySuggestion(place: number): Work<string> {
		const answer = yield* this.awaitAnswer(true);
		const suggestion = answer?.suggestions?.[place];
		if (!answer) return 'Select a job first; w lists the longest waits.';
		return suggestion
			? yield* inSlices(tryOnABranch(this.debug, answer.wait, suggestion))
			: 'No change would start it sooner.';
	}

	/** Works for a few milliseconds on what the panes lack. While the replay runs, that is only a scrolled log. */
	workInBackground(isRunning = false): Progress {
		const {timeline} = this.debug;
		const {rounds} = this.viewport;
		const step = this.rounds.loadOlder(rounds);
		if (step !== 'idle' || isRunning) return step;
		if (!this.fillingLog && timeline.quickLog(rounds).isShortOf(rounds))
			this.fillingLog = inSlices(timeline.fillLog(rounds));
		if (!this.fillingLog) return this.explainWaits();
		if (!this.fillingLog.next().done) return 'more';
		this.fillingLog = undefined;
		return 'news';
	}

	/** The data of every pane. A paused replay shows its last round in detail. */
	views(mode: 'paused' | 'playing' | 'busy'): Views {
		const {debug, viewport} = this;
		const began = performance.now();
		this.isPaused = mode === 'paused';
		if (this.frozen && this.isPaused) this.invalidate();
		const spent = !this.isPaused && began >= (this.frozen?.expires ?? 0) ? this.renew(mode === 'busy') : undefined;
		const scene = this.shown;
		const rounds = this.rounds.view(scene, viewport.rounds, this.isPaused);
		const pending = this.list.view();
		const {job} = this.list;
		const lacking = mode === 'playing' ? 'when paused' : 'working';
		this.shareSelection();
		const views = {
			status: statusView(debug),
			hosts: hostsView(scene, {job, host: viewport.hostCursor ? this.host : undefined}),
			pending,
			rounds,
			job: job === undefined ? undefined : jobView(scene, job, this.explainer.answerFor(job) ?? lacking),
		};
		if (this.frozen && spent !== undefined)
			this.frozen.expires = began + (spent + performance.now() - began) / VIEWING_SHARE;
		return views;
	}

	/**
	 * Takes one step towards a newer frozen scene, so that a key never waits for the whole of that work. Once the scene
	 * is ready, it returns the milliseconds that the earlier steps took.
	 */
	private renew(isAtFullSpeed: boolean): number | undefined {
		const {frozen, debug} = this;
		const began = performance.now();
		const renewal = frozen?.renewal ?? debug.timeline.freeze(this.viewport.rounds, isAtFullSpeed);
		const scene = frozen ? renewal.next().value : finish(renewal);
		if (scene) {
			const {round, events} = scene.engine;
			this.frozen = {round, events, timeline: debug.timeline, scene, expires: 0, spent: 0};
			this.list.invalidate();
			return frozen?.spent ?? 0;
		}
		const took = performance.now() - began;
		if (frozen) Object.assign(frozen, {renewal, expires: began + 2 * took, spent: frozen.spent + took});
		return undefined;
	}

	private explainWaits(): Progress {
		const {list, explainer} = this;
		const step = explainer.step(list.scope === 'longest' && !explainer.longest ? 'longest' : list.job);
		list.setLongest(explainer.longest);
		if (step === 'news') list.locate();
		return step;
	}

	/** What the panes show. */
	get shown(): Scene {
		return this.frozen?.scene ?? this.debug.timeline;
	}

	private shareSelection(): void {
		this.debug.selectedJob = this.list.job ?? -1;
	}

	/** Finishes explaining the selected job's wait, for a key that needs it before the background work has got there. */
	private *awaitAnswer(withSuggestions: boolean): Work<Answer | undefined> {
		const answer = () => this.explainer.answerFor(this.list.job ?? -1);
		const isListed = () => this.list.scope !== 'longest' || this.explainer.longest;
		this.list.locate();
		while ((withSuggestions || !isListed() || !answer()) && this.explainWaits() !== 'idle') yield;
		return answer();
	}

	private get explainer(): WaitExplainer {
		const {timeline} = this.debug;
		const explainer = this.explainers.get(timeline) ?? new WaitExplainer(timeline);
		this.explainers.set(timeline, explainer);
		return explainer;
	}
}
