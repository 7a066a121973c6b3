import {activity} from '../base/activity.js';
import {formatCount, formatDuration} from '../base/units.js';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';
const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 200;

let shown: 'nothing' | 'bar' | 'activity' = 'nothing';
let activityDue = QUIET_MILLISECONDS;

/** Not `performance.now`, which takes Node milliseconds to load. */
const millisecondsUp = () => 1000 * process.uptime();
const barOf = (share: number) => '━'.repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, '─');

/** A bar on the last line of stderr, if that is a terminal. */
export class ProgressBar {
	private readonly began = millisecondsUp();
	private first?: number;

	constructor(private readonly total: number) {}

	show(done: number): void {
		this.first ??= done;
		const secondsEach = (millisecondsUp() - this.began) / 1000 / (done - this.first);
		const left = done > this.first ? ` · about ${formatDuration(secondsEach * (this.total - done))} left` : '';
		draw('bar', `${barOf(done / this.total)} ${formatCount(done)}/${formatCount(this.total)}${left}`);
	}
}

/** From now on, reading or replaying that keeps the terminal silent for a second shows how far it is. */
export function showActivity(): void {
	activity.listener = (doing, done, total) => {
		const now = millisecondsUp();
		if (now < activityDue || shown === 'bar') return;
		// Not asked at once, since a short run is spared making the stream.
		if (!process.stderr.isTTY) activity.listener = undefined;
		activityDue = now + REDRAW_MILLISECONDS;
		const count =
			doing === 'Reading'
				? `${formatCount(Math.round(done / 2 ** 20))} MB`
				: `${formatCount(done)}/${formatCount(total ?? 0)} jobs submitted`;
		const bar = total ? `${barOf(Math.min(done / total, 1))} ` : '';
		draw('activity', `${bar}${doing} · ${count} · ${formatDuration(Math.round(now / 1000))}`);
	};
}

function draw(what: typeof shown, line: string): void {
	const {stderr} = process;
	if (!stderr.isTTY || process.env.TERM === 'dumb') return;
	stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
	shown = what;
}

/** Makes way for other output. */
export function clearProgress(): void {
	activityDue = millisecondsUp() + QUIET_MILLISECONDS;
	if (shown !== 'nothing') draw('nothing', '');
}
