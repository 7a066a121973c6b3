import type {Work} from '../../base/work.js';
import {longestWaits} from '../../explain/why/longest.js';
import {type Suggestion, suggest} from '../../explain/why/suggest.js';
import {withFurther} from '../../explain/why/text.js';
import {timeByReason, type Wait} from '../../explain/why/wait.js';
import {inSlices} from '../in-slices.js';
import type {Timeline} from '../timeline.js';
import type {LongWait} from './list/listing.js';

/** After a slice of background work: there was none to do, there is more, or there is something new to show. */
export type Progress = 'idle' | 'more' | 'news';

export interface Answer {
	readonly wait: Wait;
	/** The one that helps most first. Absent while they are being tried. */
	suggestions?: readonly Suggestion[];
}

const LONGEST_LISTED = 30;
/** Each holds a checkpoint. */
const ANSWERS_KEPT = 16;

const soonest = ({start, fittedAt = Infinity}: Suggestion) => start ?? fittedAt;

/** Explains whole waits in the background, since each takes a replay. The answers hold wherever the timeline stands. */
export class WaitExplainer {
	longest?: readonly LongWait[];
	private readonly answers = new Map<number, Answer>();
	private running?: {readonly subject: number | 'longest'; readonly work: Work};

	constructor(private readonly timeline: Timeline) {}

	answerFor(job: number): Answer | undefined {
		return this.answers.get(job);
	}

	/** Works for a few milliseconds on a subject, and gives up any other. */
	step(subject?: number | 'longest'): Progress {
		if (this.running?.subject !== subject) this.running = undefined;
		if (subject === undefined || (subject === 'longest' ? this.longest : this.answers.get(subject)?.suggestions))
			return 'idle';
		this.running ??= {subject, work: inSlices(subject === 'longest' ? this.findLongest() : this.explain(subject))};
		if (!this.running.work.next().done) return 'more';
		this.running = undefined;
		return 'news';
	}

	private *findLongest(): Work {
		const {waits} = yield* longestWaits(this.timeline.engine.workload, LONGEST_LISTED);
		this.longest = waits.map(({job, wait, stretches}) => ({
			job,
			seconds: wait,
			reason: timeByReason(stretches)[0]?.[0] ?? '',
		}));
	}

	/** The wait is shown before its suggestions are tried. */
	private *explain(job: number): Work {
		const {answers} = this;
		const answer = answers.get(job);
		if (answer) answer.suggestions = withFurther(yield* suggest(answer.wait)).sort((a, b) => soonest(a) - soonest(b));
		else answers.set(job, {wait: yield* this.timeline.waitOf(job)});
		for (const oldest of [...answers.keys()].slice(0, -ANSWERS_KEPT)) answers.delete(oldest);
	}
}
