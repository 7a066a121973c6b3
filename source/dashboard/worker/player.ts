import {setImmediate as letOthersRun} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';
import {InputError} from '../../base/errors.js';
import type {Work} from '../../base/work.js';
import {Debugger} from '../../debugger/debugger.js';
import {refresh} from '../../debugger/refresh.js';
import {Viewer} from '../../debugger/views/viewer.js';
import type {Progress} from '../../debugger/views/wait-explainer.js';
import type {Workload} from '../../model/workload.js';
import {sheets} from '../sheets/list.js';
import type {Frame, OpenSheet, Playback, Reply} from './protocol.js';
import {changedSpeed, speedFor} from './speed.js';

const TICK_MILLISECONDS = 100;
/** A new command stops one that has run for this long. Any sooner, it is taken as typed ahead, and waits its turn. */
const PATIENCE_MILLISECONDS = 300;
/** Play skips ahead when the next event is more than this many real seconds away. */
const LONGEST_LULL_SECONDS = 0.7;

export interface Listener {
	/** There is something new to see. It is `urgent` when someone is waiting for it. */
	changed(urgent: boolean): void;
	/** Something was printed with no command waiting for it, as by a breakpoint during play. */
	tell(reply: Reply): void;
}

/** Drives a debugger in slices, by command or by the clock, so that its thread can always answer. */
export class Player {
	readonly debug: Debugger;
	readonly viewer: Viewer;
	sheet?: OpenSheet;
	private speed: number;
	private printed: string[] = [];
	private queue: Promise<unknown> = Promise.resolve();
	private commandsWaiting = 0;
	private commandBegan = Infinity;
	/** How often `stop` has been called. Work that was queued before the last call is given up. */
	private stops = 0;
	/** While playing: the `time` of the replay that play has reached, and the real time `at` which it did. */
	private clock?: {time: number; at: number};
	private isWorkingInBackground = false;
	private timer?: NodeJS.Timeout;
	private link?: Playback['link'];
	/** The last poll of a live cluster, until the debugger has been given it. */
	private polled?: Workload;

	constructor(
		workload: Workload,
		private readonly listener: Listener,
	) {
		const print = (lines: string | readonly string[]) => {
			for (const text of [lines].flat()) this.printed.push(...text.split('\n'));
		};
		this.debug = new Debugger(workload, {showsLog: false, print, warn: print});
		this.viewer = new Viewer(this.debug);
		this.speed = speedFor(workload, this.debug.engine.state.cluster.resources.totalSlots);
	}

	get isBusy(): boolean {
		return this.commandBegan < Infinity;
	}

	frame(): Frame {
		const mode: Playback['mode'] = this.isBusy ? 'busy' : this.clock ? 'playing' : 'paused';
		const views = this.viewer.views(mode);
		const sheet = this.sheet && this.sheetView(this.sheet);
		this.workInBackground();
		return {...views, sheet, playback: {mode, speed: this.speed, link: this.link}};
	}

	/** A command that moves the replay pauses play; one that only looks does not. */
	perform(command: () => Work): Promise<Reply> {
		if (performance.now() - this.commandBegan > PATIENCE_MILLISECONDS) this.stop();
		this.commandsWaiting++;
		return this.enqueue(async isWanted => {
			const {place} = this;
			this.commandBegan = performance.now();
			const reply = await this.drive(command(), isWanted);
			this.commandBegan = Infinity;
			this.commandsWaiting--;
			if (!isDeepStrictEqual(this.place, place)) {
				this.pause();
				this.viewer.followLog();
			}
			this.listener.changed(true);
			if (this.polled) this.applyPoll();
			return reply;
		});
	}

	/** Takes the result of a poll of a live cluster. */
	receivePoll(link: Playback['link'], polled?: Workload): void {
		this.link = link;
		this.polled = polled ?? this.polled;
		this.applyPoll();
	}

	/** Replies with the outcome for the job, in place of what the commands behind it printed. */
	async trySuggestion(place: number): Promise<Reply> {
		const {viewer} = this;
		let outcome: string | undefined;
		const reply = await this.perform(function* () {
			outcome = yield* viewer.trySuggestion(place);
		});
		return outcome ? {...reply, lines: [outcome]} : reply;
	}

	/** As `inTurn`, for something that may print or be refused. */
	answerInTurn(action: () => void): Promise<Reply> {
		return new Promise(resolve =>
			this.inTurn(() => {
				try {
					action();
					resolve(this.reply());
				} catch (error) {
					resolve(this.refusal(error));
				}
			}),
		);
	}

	/** Does something once the commands before it are done, or at once if they are taking a while. */
	inTurn(action: () => void): void {
		const act = () => {
			action();
			this.listener.changed(true);
		};
		if (this.commandsWaiting === 0 || performance.now() - this.commandBegan > TICK_MILLISECONDS) act();
		else this.enqueue(async () => act());
	}

	togglePlay(): void {
		if (this.clock || performance.now() - this.commandBegan > 0) this.stop();
		else {
			this.inTurn(() => {
				this.clock = {time: this.debug.engine.now, at: performance.now()};
				this.tick();
			});
		}
	}

	changeSpeed(notches: number): void {
		this.speed = changedSpeed(this.speed, notches);
		this.listener.changed(true);
	}

	/** Says whether there was anything to stop. */
	stop(): boolean {
		const wasRunning = this.clock !== undefined || this.commandsWaiting > 0;
		this.stops++;
		this.pause();
		this.listener.changed(true);
		return wasRunning;
	}

	private get place() {
		const {round, now, events} = this.debug.engine;
		return {round, now, isBeforeRound: events > 0 || round === 0};
	}

	private sheetView({key, ...size}: OpenSheet): Frame['sheet'] {
		const {shown, list} = this.viewer;
		const view = sheets.find(sheet => sheet.key === key)?.view(shown, size, list.job);
		return view && {...view, key};
	}

	/** A poll is not applied while there is a branch, which grew from the cluster as it was. */
	private applyPoll(): void {
		this.enqueue(async () => {
			const {polled, debug, viewer} = this;
			if (polled && !debug.original) {
				this.polled = undefined;
				const work = refresh(debug, polled, rowOf => {
					if (viewer.list.job !== undefined) viewer.list.job = rowOf(viewer.list.job);
				});
				this.listener.tell(await this.drive(work, () => true));
			}
			this.listener.changed(false);
		});
	}

	private pause(): void {
		this.clock = undefined;
		clearTimeout(this.timer);
		this.viewer.invalidate();
	}

	private tick(): void {
		const {clock} = this;
		this.enqueue(async isWanted => {
			if (!clock || clock !== this.clock) return;
			const {engine, stops} = this.debug;
			const now = performance.now();
			// An engine that cannot keep up just plays slower, and does not have to catch up later.
			const elapsed = Math.min(now - clock.at, 3 * TICK_MILLISECONDS) / 1000;
			const lullEnds = engine.isComplete ? 0 : engine.nextTime - LONGEST_LULL_SECONDS * this.speed;
			clock.time = Math.max(clock.time + elapsed * this.speed, lullEnds);
			clock.at = now;
			const reply = await this.drive(this.debug.advance({time: clock.time}, 'running'), isWanted);
			if (reply.lines.length > 0) this.listener.tell(reply);
			if (engine.isComplete || this.debug.stops !== stops) this.pause();
			else if (clock === this.clock) this.timer = setTimeout(() => this.tick(), TICK_MILLISECONDS);
			this.listener.changed(false);
		});
	}

	/** Works out what the panes lack, a slice at a time. */
	private async workInBackground(): Promise<void> {
		if (this.isWorkingInBackground) return;
		this.isWorkingInBackground = true;
		for (let step: Progress = 'more'; step !== 'idle';) {
			await letOthersRun();
			step = this.viewer.workInBackground(!!this.clock || this.commandsWaiting > 0);
			if (step === 'news') this.listener.changed(true);
		}
		this.isWorkingInBackground = false;
	}

	private enqueue<Result>(task: (isWanted: () => boolean) => Promise<Result>): Promise<Result> {
		const {stops} = this;
		const result = this.queue.then(() => task(() => stops === this.stops));
		// Nothing catches this branch, so a fault ends the thread, and the screen hears of it.
		this.queue = result.then(() => {});
		return result;
	}

	private async drive(work: Work, isWanted: () => boolean): Promise<Reply> {
		try {
			while (isWanted() && !work.next().done) {
				this.viewer.invalidate(true);
				this.listener.changed(false);
				await letOthersRun();
			}
			work.return();
			return this.reply();
		} catch (error) {
			return this.refusal(error);
		} finally {
			this.viewer.invalidate(!!this.clock && this.commandsWaiting === 0);
		}
	}

	private reply(): Reply {
		return {lines: this.printed.splice(0), failed: false, quit: this.debug.hasQuit};
	}

	private refusal(error: unknown): Reply {
		if (!(error instanceof InputError)) throw error;
		this.printed.push(error.message);
		return {...this.reply(), failed: true};
	}
}
