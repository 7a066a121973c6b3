import {clamp} from '../../debugger/views/clamp.js';
import {type PendingView, ROWS_ABOVE_PREVIEW} from '../../debugger/views/types.js';
import type {Controller} from '../controller.js';
import {inside} from '../draw/pane.js';
import type {Area} from '../draw/rows.js';
import {type Focus, isPane} from '../layout.js';
import {hintAt} from '../panes/footer.js';
import {timelineOf} from '../panes/header.js';
import {hostAt} from '../panes/hosts.js';
import {headingAt, ROWS_ABOVE_JOBS} from '../panes/pending.js';
import type {Gesture, Point} from './mouse.js';

const DOUBLE_CLICK_MILLISECONDS = 400;
const ROWS_A_NOTCH = 3;

function holds({left, top, width, height}: Area, {column, row}: Point): boolean {
	return column >= left && column < left + width && row >= top && row < top + height;
}

/** Finds what is under the mouse, and asks of the controller what a key could have. */
export class Pointer {
	/** The last press, and whether it selected anything. */
	private last?: Point & {readonly at: number; readonly selected: boolean};
	/** What a drag moves along, if it began on the timeline. */
	private track?: Area;

	constructor(private readonly controller: Controller) {}

	take(gesture: Gesture): void {
		const {frame, prompt} = this.controller.state;
		if (!frame || prompt) return;
		if (gesture.kind === 'press') this.press(gesture);
		else if (gesture.kind === 'drag') this.travel(gesture);
		else this.scroll(gesture);
	}

	private press(point: Point): void {
		const {controller, last} = this;
		const {layout, state} = controller;
		const at = performance.now();
		const isDouble =
			last?.row === point.row && last.column === point.column && at - last.at < DOUBLE_CLICK_MILLISECONDS;
		this.last = this.track = undefined;
		if (holds(layout.header, point)) {
			const bar = timelineOf(layout.header);
			// A narrow header has no bar, and is one itself, but only to a drag.
			if (!bar || holds(bar, point)) this.track = bar ?? layout.header;
			if (bar) this.travel(point);
		} else if (holds(layout.hints, point)) {
			const key = hintAt(state, layout.hints.width, point.column);
			if (key) controller.press(key);
		} else if (isDouble && last.selected) controller.press('enter');
		else this.last = {...point, at, selected: this.select(point)};
	}

	private travel({column}: Point): void {
		const {track, controller} = this;
		if (track) controller.seek(clamp((column - track.left) / (track.width - 1), 1));
	}

	private scroll(gesture: Gesture): void {
		const [name] = this.focusAt(gesture) ?? [];
		const isText = name && !isPane(name) && !(name === 'sheet' && this.controller.state.sheet?.isPicture);
		const rows = isText ? ROWS_A_NOTCH : 1;
		if (name) this.controller.move(gesture.kind === 'wheel-up' ? -rows : rows, 'row');
	}

	/** Says whether there was something to select. */
	private select(point: Point): boolean {
		const {controller} = this;
		const {frame} = controller.state;
		const [name, area] = this.focusAt(point) ?? [];
		if (!frame || !area || !holds(inside(area), point)) return false;
		const row = point.row - inside(area).top;
		if (name === 'job') return controller.chooseAt(row);
		const heading = name === 'pending' && row === ROWS_ABOVE_JOBS - 1 && headingAt(frame.pending, area, point.column);
		if (heading) controller.player.sortBy(heading);
		if (name !== 'hosts' && name !== 'pending' && name !== 'rounds') return false;
		const place = {
			hosts: () => hostAt(frame.hosts, area, {row, column: point.column - inside(area).left}),
			pending: () => (isJobRow(frame.pending, row - ROWS_ABOVE_JOBS) ? row - ROWS_ABOVE_JOBS : undefined),
			rounds: () => (row < frame.rounds.rows.length ? row : undefined),
		}[name]();
		if (place !== undefined) controller.player.pick(name, place);
		return place !== undefined;
	}

	private focusAt(point: Point): [Focus, Area] | undefined {
		const panes = Object.entries(this.controller.layout.panes) as [Focus, Area][];
		const found = panes.find(([, area]) => holds(area, point));
		if (found && isPane(found[0])) this.controller.focus(found[0]);
		return found;
	}
}

function isJobRow({table}: PendingView, row: number): boolean {
	const previewed = row - table.rows.length - ROWS_ABOVE_PREVIEW;
	return row in table.rows || (!!table.by && previewed in table.preview);
}
