import {setImmediate as breathe} from 'node:timers/promises';
import {InputError} from '../../base/errors.js';
import type {Work} from '../../base/work.js';
import {Debugger} from '../../debugger/debugger.js';
import {refresh} from '../../debugger/refresh.js';
import type {Step} from '../../debugger/views/inquiries.js';
import {Viewer} from '../../debugger/views/viewer.js';
import type {Workload} from '../../model/workload.js';
import {sheets} from '../sheets/list.js';
import type {OpenSheet, Playback, Reply, Snapshot} from './protocol.js';
import {changedSpeed, speedFor} from './speed.js';

const TICK_MILLISECONDS = 100;
/** A command that has run for this long gives way to the next. Sooner than that, the next was typed ahead, and waits. */
const PATIENCE_MILLISECONDS = 300;
/** Play waits no longer than this for something to happen. */
const LONGEST_LULL_SECONDS = 0.7;

export interface Listener {
	/** There is something new to see. It is `urgent` when someone is waiting for it. */
	changed(urgent: boolean): void;
	/** Play has something to say. */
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
	/** Counts stops. Work that was asked for before the last is given up. */
	private stops = 0;
	/** While playing: the replay's time that play has come to, and our own when it did. */
	private clock?: {time: number; at: number};
	private isInquiring = false;
	private timer?: NodeJS.Timeout;
	private link?: Playback['link'];
	/** A look at a live cluster that has not been taken in yet. */
	private news?: Workload;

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

	snapshot(): Snapshot {
		const mode: Playback['mode'] = this.isBusy ? 'busy' : this.clock ? 'playing' : 'paused';
		const views = this.viewer.look(mode);
		const sheet = this.sheet && this.lookAt(this.sheet);
		this.inquire();
		return {...views, sheet, playback: {mode, speed: this.speed, link: this.link}};
	}

	/** A command that moves the replay pauses play; one that only looks does not. */
	perform(command: () => Work): Promise<Reply> {
		if (performance.now() - this.commandBegan > PATIENCE_MILLISECONDS) this.stop();
		this.commandsWaiting++;
		return this.enqueue(async isWanted => {
			const {place} = this.debug;
			this.commandBegan = performance.now();
			const reply = await this.drive(command(), isWanted);
			this.commandBegan = Infinity;
			this.commandsWaiting--;
			if (this.debug.place !== place) {
				this.pause();
				this.viewer.followLog();
			}
			this.listener.changed(true);
			if (this.news) this.takeNews();
			return reply;
		});
	}

	/** Hears how a look at a live cluster went. */
	hear(link: Playback['link'], news?: Workload): void {
		this.link = link;
		this.news = news ?? this.news;
		this.takeNews();
	}

	/** What came of it is said in place of what its commands said. */
	async trySuggestion(place: number): Promise<Reply> {
		const {viewer} = this;
		let outcome: string | undefined;
		const reply = await this.perform(function* () {
			outcome = yield* viewer.trySuggestion(place);
		});
		return outcome ? {...reply, lines: [outcome]} : reply;
	}

	/** As `inTurn`, for something that may print or be refused. */
	look(action: () => void): Promise<Reply> {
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

	private lookAt({key, ...size}: OpenSheet): Snapshot['sheet'] {
		const {shown, list} = this.viewer;
		const view = sheets.find(sheet => sheet.key === key)?.look(shown, size, list.job);
		return view && {...view, key};
	}

	/** News waits while there is a branch, which grew from the cluster as it was. */
	private takeNews(): void {
		this.enqueue(async () => {
			const {news, debug, viewer} = this;
			if (news && !debug.original) {
				this.news = undefined;
				const work = refresh(debug, news, rowOf => {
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
		this.viewer.outdate();
	}

	private tick(): void {
		const {clock} = this;
		this.enqueue(async isWanted => {
			if (!clock || clock !== this.clock) return;
			const {engine, stops} = this.debug;
			const now = performance.now();
			// An engine that cannot keep up is not left with a debt.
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

	/** Works out what the panes still lack, a slice at a time. */
	private async inquire(): Promise<void> {
		if (this.isInquiring) return;
		this.isInquiring = true;
		for (let step: Step = 'more'; step !== 'idle'; ) {
			await breathe();
			step = this.viewer.inquire(!!this.clock || this.commandsWaiting > 0);
			if (step === 'news') this.listener.changed(true);
		}
		this.isInquiring = false;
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
				this.viewer.outdate(true);
				this.listener.changed(false);
				await breathe();
			}
			work.return();
			return this.reply();
		} catch (error) {
			return this.refusal(error);
		} finally {
			this.viewer.outdate(!!this.clock && this.commandsWaiting === 0);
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
