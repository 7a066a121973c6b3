import {type Line, wrapRow} from './draw/line.js';
import type {PromptState} from './input/prompt.js';
import {type Focus, type PaneName, type Size, smallest} from './layout.js';
import type {Sheet} from './sheets/sheet.js';
import type {Frame, Reply} from './worker/protocol.js';

export interface ScreenState {
	readonly size: Size;
	/** The share of the file that has been read, until there is a frame. */
	readonly loaded: number;
	readonly frame?: Frame;
	readonly pane: PaneName;
	readonly zoomed: boolean;
	readonly help: boolean;
	/** Whether the terminal reports the mouse, in place of selecting text with it. */
	readonly mouse: boolean;
	/** From Ctrl-Z until the shell gives the terminal back. */
	readonly suspended: boolean;
	readonly sheet?: Sheet;
	/** A command's answer: one line beside the prompt, or else a pane. Until the next key, the line may run on below. */
	readonly message?: {readonly text: string; readonly failed: boolean; readonly isFresh?: boolean};
	readonly output?: {readonly title: string; readonly lines: readonly Line[]; readonly reply: Reply};
	/** How far down each pane of text has been moved. */
	readonly scroll: {readonly job: number; readonly output: number; readonly help: number; readonly sheet: number};
	readonly prompt?: PromptState;
}

export const firstState: ScreenState = {
	size: smallest,
	loaded: 0,
	pane: 'pending',
	zoomed: false,
	help: false,
	mouse: false,
	suspended: false,
	scroll: {job: 0, output: 0, help: 0, sheet: 0},
};

export function focusOf({help, output, sheet, pane}: ScreenState): Focus {
	return help ? 'help' : output ? 'output' : sheet ? 'sheet' : pane;
}

/** How many rows the overlay in focus wants. */
export function rowsWanted({help, output, sheet}: ScreenState): number {
	return help ? Infinity : (output?.lines.length ?? (sheet?.isPicture ? Infinity : 0));
}

export function outputOf(title: string, reply: Reply, {width}: Size): ScreenState['output'] {
	const rows = reply.lines.flatMap(text => wrapRow(text, width - 4));
	return {title, reply, lines: rows.map((row): Line => [[row, reply.failed ? 'bad' : 'plain']])};
}
