import {formatCount} from '../../base/units.js';

/** For a job that no file holds, or whose line has nothing wrong with it. */
export const NO_LINE = 0;

/** Jobs counted by cause, with the line on which each cause first came up. */
export class Causes {
	private readonly causes = new Map<string, {count: number; line: number}>();

	add(cause: string, line: number, count = 1): void {
		const known = this.causes.get(cause);
		if (!known) this.causes.set(cause, {count, line});
		else {
			known.count += count;
			known.line = Math.min(known.line, line);
		}
	}

	counts(): Record<string, number> {
		return Object.fromEntries([...this.causes].map(([cause, {count}]) => [cause, count]));
	}

	/** `no size (3, first on line 7)`, for each cause; with `onlyWithLines`, for those that there is a line to see for. */
	describe(onlyWithLines = false): string {
		const described = [...this.causes].flatMap(([cause, {count, line}]) => {
			if (line === NO_LINE) return onlyWithLines ? [] : `${cause} (${formatCount(count)})`;
			return `${cause} (${count > 1 ? `${formatCount(count)}, first on ` : ''}line ${line})`;
		});
		return described.join(', ');
	}
}
