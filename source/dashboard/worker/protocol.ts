import type {Place} from '../../base/errors.js';
import type {Views} from '../../debugger/views/types.js';
import type {Link, WatchSpec} from '../../slurm/live/watch.js';
import type {InputSpec} from '../../workload/load.js';
import type {Size} from '../layout.js';
import type {SheetView} from '../sheets/sheet.js';

/** What the worker opens: a file, with a command to begin with, or the live cluster. */
export type Source = (InputSpec & {readonly opening?: string}) | {readonly watch: WatchSpec};

export interface Playback {
	/** `busy` is a command that is taking a while. */
	readonly mode: 'paused' | 'playing' | 'busy';
	/** Seconds of the replay to a second of ours. */
	readonly speed: number;
	/** When attached: whether Slurm answered the last poll, and how soon. */
	readonly link?: Link;
}

export interface Frame extends Views {
	readonly playback: Playback;
	readonly sheet?: SheetView & {readonly key: string};
}

/** The sheet that is open, and the room in it. */
export interface OpenSheet extends Size {
	readonly key: string;
}

export interface Reply {
	readonly lines: readonly string[];
	readonly failed: boolean;
	readonly quit: boolean;
}

/** What the worker tells the screen. */
export interface ScreenCalls {
	/** `share` of the file has been read. */
	loading(share: number): void;
	/** The input is bad. */
	refuse(problem: string, place: Place): void;
	/** Settles once it is drawn. */
	show(frame: Frame): Promise<void>;
	tell(reply: Reply): void;
}
