import type {MainReason} from '../../../model/reason.js';
import type {Refusal, Run, SchedulerView, Verdict, Watcher} from '../../../scheduler/index.js';
import type {Cause} from './result.js';

/** Hears what the policy says of a job that really starts. */
export class Witness implements Watcher {
	refusal: Refusal | undefined = undefined;
	/** How many jobs the policy had started in the round by then. */
	startsBefore = 0;

	constructor(
		readonly job: number,
		private readonly scheduler: SchedulerView,
		private readonly choosesHosts: boolean,
	) {}

	/** A shortfall is found on hosts, which an engine that only counts slots has not chosen. */
	wantsCause(reason: MainReason): boolean {
		return reason === 'RESERVED' || this.choosesHosts;
	}

	turn(verdict: Verdict): void {
		this.refusal = verdict.kind === 'starts' ? undefined : verdict;
		this.startsBefore = this.scheduler.moves.starts.length;
	}
}

/** A start of the policy's that is not the log's. */
export interface Stray {
	readonly run: Run;
	/** Its place among the policy's starts in the round. */
	readonly index: number;
	readonly cause: Cause;
}

export interface Blame {
	readonly cause: Cause;
	readonly name?: string;
	readonly other?: number;
}

/** `isInTheWay` says whether a run has any of the hosts that the job really got. */
export function blame(
	witness: Witness | undefined,
	strays: readonly Stray[],
	isInTheWay: (run: Run) => boolean,
): Blame {
	if (!witness?.refusal) return {cause: 'UNKNOWN'};
	const {reason, excess, shortfall, by, reservation} = witness.refusal;
	if (reason === 'NO_RESOURCE') {
		const isShared = shortfall?.scope === 'shared';
		const taker = strays.find(({run, index}) => index < witness.startsBefore && (isShared || isInTheWay(run)));
		if (taker) return {cause: taker.cause, other: taker.run.job};
	}
	return {cause: reason, name: excess?.cap.limit.name ?? shortfall?.resource, other: by?.[0] ?? reservation?.job};
}
