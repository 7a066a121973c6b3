import type {Area} from './draw/rows.js';

export const paneNames = ['hosts', 'pending', 'rounds', 'job'] as const;
export type PaneName = (typeof paneNames)[number];
/** Shown over the panes until it is left. */
export type Overlay = 'output' | 'help' | 'sheet';
export type Focus = PaneName | Overlay;

export const isPane = (focus: Focus): focus is PaneName => paneNames.includes(focus as PaneName);

export interface Size {
	readonly width: number;
	readonly height: number;
}

export const smallest: Size = {width: 60, height: 18};

export interface Layout {
	readonly header: Area;
	readonly prompt: Area;
	readonly hints: Area;
	/** Those that are in view. */
	readonly panes: Partial<Record<Focus, Area>>;
}

/** An overlay takes the lower half, unless it wants more `rows` than that has. */
export function layoutOf(size: Size, focus: Focus, zoomed: boolean, rows: number): Layout {
	const width = Math.max(size.width, smallest.width);
	const height = Math.max(size.height, smallest.height);
	const band = (top: number, tall: number): Area => ({left: 0, top, width, height: tall});
	const frame = {header: band(0, 1), prompt: band(height - 2, 1), hints: band(height - 1, 1)};
	const body = band(1, height - 3);
	const upper = band(1, Math.ceil(body.height * 0.5));
	const lower = band(1 + upper.height, body.height - upper.height);
	if (zoomed || rows + 2 > lower.height) return {...frame, panes: {[focus]: body}};
	const split = Math.floor(width * (width < 100 ? 0.43 : 0.48));
	const left = (row: Area): Area => ({...row, width: split});
	const right = (row: Area): Area => ({...row, left: split, width: width - split});
	const below = isPane(focus) ? {rounds: left(lower), job: right(lower)} : {[focus]: lower};
	return {...frame, panes: {hosts: left(upper), pending: right(upper), ...below}};
}
