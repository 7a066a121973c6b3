import {isDeepStrictEqual} from 'node:util';
import {clamp} from '../debugger/views/clamp.js';
import type {Arrangement} from '../debugger/views/list/job-list.js';
import {inside} from './draw/pane.js';
import {DraftFilter} from './input/draft-filter.js';
import {keyTable} from './input/key-table.js';
import {Prompt, type PromptKind, type PromptState} from './input/prompt.js';
import {type Layout, layoutOf, type PaneName, paneNames, type Size, smallest} from './layout.js';
import {jobPage} from './panes/job.js';
import {overlayText} from './panes/overlay.js';
import {ROWS_ABOVE_JOBS} from './panes/pending.js';
import {firstState, focusOf, outputOf, rowsWanted, type ScreenState} from './screen-state.js';
import type {Sheet} from './sheets/sheet.js';
import type {RemotePlayer} from './worker/connect.js';
import type {Frame, Reply} from './worker/protocol.js';

/** Turns keys into a new state of the screen, or calls to the player. It is outside React, so no key meets a stale state. */
export class Controller {
	state = firstState;
	layout: Layout = layoutOf(smallest, 'pending', false, 0);
	private readonly prompt = new Prompt();
	private readonly listeners = new Set<() => void>();
	private viewport: Parameters<RemotePlayer['setViewport']> = [{pending: 0, rounds: 0}];
	private draftFilter?: DraftFilter;
	/** The share of the replay that a jump under way is bound for. */
	private jumpingTo?: {readonly share: number};
	/** Keys typed while an answer that decides their meaning is on its way. */
	private queuedKeys?: string[];
	/** The pane that `esc` goes back to. */
	private openedFrom?: PaneName;
	/** From Ctrl-C until the player has stopped. A second one quits, in case the engine is deep in one round. */
	private isStopping = false;

	constructor(
		readonly player: RemotePlayer,
		readonly quit: () => void,
	) {}

	readonly subscribe = (listener: () => void) => {
		this.listeners.add(listener);
		return () => this.listeners.delete(listener);
	};

	resize(size: Size): void {
		const {output} = this.state;
		this.update({size, output: output && outputOf(output.title, output.reply, size)});
	}

	loading(loaded: number): void {
		this.update({loaded});
	}

	show(fresh: Frame): void {
		const old = this.state.frame;
		// A view that has not changed keeps its identity, so that its pane is not drawn again.
		const parts = Object.entries(fresh).map(([name, view]) => {
			const before = old?.[name as keyof Frame];
			return [name, isDeepStrictEqual(before, view) ? before : view];
		});
		const scroll = old?.job?.id === fresh.job?.id ? this.state.scroll : {...this.state.scroll, job: 0};
		this.update({frame: Object.fromEntries(parts), scroll});
	}

	/** Shows a reply: beside the prompt if it is short or has no `title`, and else in a pane. */
	tell(reply: Reply, title?: string): void {
		if (reply.quit) this.quit();
		if (reply.lines.length === 0) return;
		const text = reply.lines.join(' · ');
		if (title === undefined || (reply.lines.length === 1 && text.length < this.state.size.width - 8)) {
			this.update({message: {text, failed: reply.failed, isFresh: true}});
		} else {
			const scroll = {...this.state.scroll, output: 0};
			this.update({output: outputOf(title, reply, this.state.size), scroll, help: false, message: undefined});
		}
	}

	press(key: string): void {
		const {message} = this.state;
		if (message?.isFresh) this.update({message: {...message, isFresh: false}});
		if (key === 'ctrl-z') this.suspend(true);
		else if (this.queuedKeys && key !== 'ctrl-c') this.queuedKeys.push(key);
		else if (this.state.prompt) this.edit(this.state.prompt, key);
		else keyTable.find(binding => binding.keys.includes(key))?.run(this, key);
	}

	togglePlay(): void {
		this.closeReplyAndHelp();
		this.player.togglePlay();
	}

	async travel(move: string | Promise<Reply>): Promise<void> {
		this.closeReplyAndHelp();
		this.tell(await (typeof move === 'string' ? this.player.run(move) : move));
	}

	async run(line: string): Promise<void> {
		this.tell(await this.player.run(line), line);
	}

	async interrupt(): Promise<void> {
		if (!this.state.frame || this.isStopping) return this.quit();
		this.isStopping = true;
		if (!(await this.player.stop())) this.quit();
		this.isStopping = false;
	}

	cycleFocus(by: number): void {
		const covered = focusOf(this.state) !== this.state.pane;
		const next = paneNames.indexOf(this.state.pane) + (covered ? 0 : by) + paneNames.length;
		this.focus(paneNames[next % paneNames.length]);
	}

	focus(pane: PaneName): void {
		if (focusOf(this.state) !== pane) this.update({pane, help: false, output: undefined, sheet: undefined});
	}

	/** Says whether the Job pane has a stretch or a change in that row. */
	chooseAt(row: number): boolean {
		const step = this.jobPage?.stepAt(row);
		if (step) this.update({scroll: {...this.state.scroll, job: step}});
		return !!step;
	}

	/** `share` of the way along the timeline. */
	seek(share: number): void {
		this.travel(this.player.seek(share));
	}

	/** A jump made while another is under way stops that one, and counts from where it was bound. */
	async jump(percent: number): Promise<void> {
		const {jumpingTo: last, state} = this;
		const target = {share: clamp((last?.share ?? state.frame?.status.progress ?? 0) + percent / 100, 1)};
		this.jumpingTo = target;
		await this.travel(last ? this.player.seek(target.share) : `goto ${percent > 0 ? '+' : ''}${percent}%`);
		if (this.jumpingTo === target) this.jumpingTo = undefined;
	}

	suspend(suspended: boolean): void {
		this.update({suspended});
	}

	toggleMouse(message?: ScreenState['message']): void {
		this.update({mouse: !this.state.mouse, message});
	}

	move(count: number, unit: 'row' | 'page' | 'end'): void {
		const focus = focusOf(this.state);
		const area = this.layout.panes[focus] ?? this.layout.header;
		const {height} = inside(area);
		const by = count * {row: 1, page: Math.max(1, height - 1), end: Number.POSITIVE_INFINITY}[unit];
		const {scroll, sheet} = this.state;
		if (focus === 'sheet' && sheet?.isPicture) this.player.move('pending', by);
		else if (focus === 'hosts' || focus === 'pending' || focus === 'rounds') this.player.move(focus, by);
		else {
			const last =
				focus === 'job' ? (this.jobPage?.lastStep ?? 0) : overlayText(this.state, area).lines.length - height;
			this.update({scroll: {...scroll, [focus]: clamp(clamp(scroll[focus], last) + by, last)}});
		}
	}

	async open(): Promise<void> {
		const focus = focusOf(this.state);
		if (focus === 'pending') await this.queueKeysDuring(() => this.openRow());
		else if (focus === 'rounds') await this.travel(this.player.visitRound());
		else if (focus === 'hosts') this.tell(await this.player.openHost(), 'host');
		else if (focus !== 'job') this.leave();
		else {
			const choice = this.jobPage?.choice;
			if (!choice) this.update({zoomed: true});
			else await ('time' in choice ? this.travel(this.player.visitTime(choice.time)) : this.trySuggestion());
		}
	}

	/** The selected one, or else the first. */
	trySuggestion(): Promise<void> {
		const choice = this.jobPage?.choice;
		this.update({scroll: {...this.state.scroll, job: 0}});
		return this.travel(this.player.trySuggestion(choice && 'suggestion' in choice ? choice.suggestion : 0));
	}

	arrange(how: Arrangement): void {
		this.focusList();
		this.player.arrange(how);
	}

	toggleSheet(sheet: Sheet): void {
		const isInView = focusOf(this.state) === 'sheet' && this.state.sheet === sheet;
		this.closeReplyAndHelp();
		this.update({sheet: isInView ? undefined : sheet, scroll: {...this.state.scroll, sheet: 0}});
	}

	toggleZoom(): void {
		this.openedFrom = undefined;
		this.update({zoomed: !this.state.zoomed});
	}

	toggleHelp(): void {
		this.update({help: !this.state.help, scroll: {...this.state.scroll, help: 0}});
	}

	leave(): void {
		const {help, output, sheet, pane, zoomed} = this.state;
		if (help) this.update({help: false});
		else if (output) this.update({output: undefined});
		else if (sheet) this.update({sheet: undefined});
		else {
			if (!zoomed) this.player.leave();
			this.update({zoomed: false, message: undefined, pane: this.openedFrom ?? pane});
			this.openedFrom = undefined;
		}
	}

	openPrompt(kind: PromptKind): void {
		if (kind === 'filter') this.focusList();
		this.draftFilter = kind === 'filter' ? new DraftFilter(this.player, this.state.frame?.pending.filter) : undefined;
		this.prompt.open(kind);
		this.update({prompt: this.prompt.state, message: undefined});
	}

	private get jobPage() {
		const {frame, scroll} = this.state;
		const area = this.layout.panes.job;
		return frame?.job && area && jobPage(frame.job, area, scroll.job);
	}

	private focusList(): void {
		const zoomed = this.state.zoomed && this.state.pane === 'pending';
		this.openedFrom = undefined;
		this.focus('pending');
		this.update({zoomed, message: undefined});
	}

	private async openRow(): Promise<void> {
		const opened = await this.player.openRow();
		if (opened === 'wait') this.travel(this.player.visitWait());
		if (opened !== 'wait' && opened !== 'job') return;
		this.update({pane: 'job', zoomed: true});
		this.openedFrom = 'pending';
	}

	private async edit({kind, text, cursor}: PromptState, key: string): Promise<void> {
		if (key === 'tab' && kind === 'command') {
			return this.queueKeysDuring(async () => {
				this.prompt.complete(await this.player.complete(text.slice(0, cursor)));
				this.update({prompt: this.prompt.state});
			});
		}
		const line = this.prompt.press(key);
		this.update({prompt: this.prompt.state, ...(line !== undefined && {output: undefined, help: false})});
		if (line === undefined) return this.draftFilter?.show(this.prompt.state?.text);
		this.draftFilter?.drop();
		if (kind === 'command') await this.run(line);
		else this.tell(await this.player.filter(line), `/${line}`);
	}

	private async queueKeysDuring(action: () => Promise<void>): Promise<void> {
		const queuedKeys: string[] = [];
		this.queuedKeys = queuedKeys;
		await action();
		this.queuedKeys = undefined;
		for (const key of queuedKeys) this.press(key);
	}

	private closeReplyAndHelp(): void {
		if (this.state.message || this.state.output || this.state.help) {
			this.update({message: undefined, output: undefined, help: false});
		}
	}

	private update(change: Partial<ScreenState>): void {
		const state = {...this.state, ...change};
		this.state = state;
		const layout = layoutOf(state.size, focusOf(state), state.zoomed, rowsWanted(state));
		if (!isDeepStrictEqual(layout, this.layout)) this.layout = layout;
		const {pending, rounds, sheet} = layout.panes;
		const [last] = this.viewport;
		const viewport: Parameters<RemotePlayer['setViewport']> = [
			{
				pending: pending ? inside(pending).height - ROWS_ABOVE_JOBS : last.pending,
				rounds: rounds ? inside(rounds).height : last.rounds,
				hostCursor: focusOf(state) === 'hosts',
			},
			sheet && state.sheet && {key: state.sheet.key, width: inside(sheet).width, height: inside(sheet).height},
		];
		if (!isDeepStrictEqual(viewport, this.viewport)) this.player.setViewport(...viewport);
		this.viewport = viewport;
		for (const listener of this.listeners) listener();
	}
}
