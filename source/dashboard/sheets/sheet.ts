import type {Scene} from '../../debugger/scene.js';
import type {Line} from '../draw/line.js';
import type {Size} from '../layout.js';

export interface SheetView {
	/** Follows the title. */
	readonly detail: string;
	readonly lines: readonly Line[];
}

/** A pane that a key lays over the others, and that keeps up with the replay. */
export interface Sheet {
	readonly key: string;
	/** In lower case, it is also the key's hint. */
	readonly title: string;
	/** For the help overlay and the manual. */
	readonly does: string;
	/** When the row of hints is too narrow, those of low rank are left out first. */
	readonly rank: number;
	/** It fills the screen and never scrolls, so the arrows select a job. Others take the lower half. */
	readonly isPicture?: boolean;
	/** Runs on the worker thread. `size` is the room inside the border, and `job` the one selected. */
	view(scene: Scene, size: Size, job?: number): SheetView;
}
