import type {Place} from '../../base/errors.js';
import type {Arrangement} from '../../debugger/views/list/job-list.js';
import type {GroupColumn, JobColumn, ListName, Showing, Views} from '../../debugger/views/types.js';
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

export interface Snapshot extends Views {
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

/** What the screen asks of the worker. Calls take effect in the order made. */
export interface EngineCalls {
	setShowing(showing: Showing, sheet?: OpenSheet): void;
	move(list: ListName, rows: number): void;
	/** Selects a host, or a row among those in view. */
	pick(list: ListName, place: number): void;
	arrange(how: Arrangement): void;
	/** The same column again reverses the order. */
	sortBy(column: JobColumn | GroupColumn): void;
	/** While it `isDraft`, the filter keeps to the list that is shown. */
	filter(text: string, isDraft?: boolean): Promise<Reply>;
	/** Leaves a group, a filter or another list than the pending jobs. */
	leave(): void;
	/** Says what the selected row of the list of jobs is, and opens it if it is a group. */
	openRow(): Promise<'group' | 'job' | 'wait' | undefined>;
	openHost(): Promise<Reply>;
	/** Goes to the selected line of the round log. */
	visitRound(): Promise<Reply>;
	/** Goes `share` of the way along the timeline, and gives up whatever was running. */
	seek(share: number): Promise<Reply>;
	visitTime(time: number): Promise<Reply>;
	/** Goes to the longest stretch of the selected job's wait. */
	visitWait(): Promise<Reply>;
	trySuggestion(place: number): Promise<Reply>;
	run(line: string): Promise<Reply>;
	/** What the last word of `line` could become. */
	complete(line: string): readonly string[];
	togglePlay(): void;
	changeSpeed(notches: number): void;
	/** Says whether there was anything to stop. */
	stop(): boolean;
}

/** What the worker tells the screen. */
export interface ScreenCalls {
	/** `share` of the file has been read. */
	loading(share: number): void;
	/** The input is bad. */
	refuse(problem: string, place: Place): void;
	/** Settles once it is drawn. */
	show(snapshot: Snapshot): Promise<void>;
	tell(reply: Reply): void;
}
