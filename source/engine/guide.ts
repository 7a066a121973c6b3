import type {Run, Watcher} from '../scheduler/index.js';

export interface GuidedStart {
	readonly job: number;
	/** The policy's own start of it, if the log says nothing against its hosts and size. */
	readonly run?: Run;
}

/** Leads a replay along its log: it says when rounds are held and which jobs start in them, whatever the policy decides. */
export interface Guide {
	/** The time of the next round. No other is held. */
	readonly nextRound: number;
	/** Who hears the policy's verdicts in this round. Undefined if the policy is not to be asked. */
	watchers(): readonly Watcher[] | undefined;
	/** The starts that take the place of the policy's. */
	starts(decided: readonly Run[]): readonly GuidedStart[];
}
