import type {MainReason} from '../../../model/reason.js';
import type {PolicyName} from '../../../model/site.js';

/** A start of the policy's is early if the job really waited longer than this after it. */
export const EARLY_SECONDS = 60;

/**
 * The policy's own reason for not starting a job, unless it had given the job's room to another:
 * one that it starts early, one that really started within the minute, or one that really started then on other hosts.
 */
export type Cause = MainReason | 'ROOM_TAKEN_EARLY' | 'ROOM_TAKEN_SOON' | 'ROOM_TAKEN_ELSEWHERE' | 'UNKNOWN';

export interface Miss {
	readonly job: string;
	readonly time: number;
	/** The job that took its room, that it is behind, or whose reservation it would delay. */
	readonly other?: string;
}

export interface MissGroup {
	readonly cause: Cause;
	/** The limit's name, or the resource that is short. */
	readonly name?: string;
	readonly count: number;
	/** The first. */
	readonly example: Miss;
}

/** What `verify LOG --json` prints. */
export interface Fidelity {
	readonly policy: PolicyName;
	/** The real starts that were tested. */
	readonly starts: number;
	readonly matched: number;
	/** Null if the log names no hosts. */
	readonly sameHosts: number | null;
	readonly early: number;
	/** How many of the early jobs never really started. */
	readonly earlyNeverStarted: number;
	/** More than `starts` if only a sample was tested. */
	readonly startsInLog: number;
	/** The largest first. */
	readonly groups: readonly MissGroup[];
	readonly firstMiss: (Miss & {readonly command?: string}) | null;
	/** `realStart` is null for a job that never started. */
	readonly firstEarly: {readonly job: string; readonly time: number; readonly realStart: number | null} | null;
}

/** What `compare` and `report` quote. */
export interface Trust extends Pick<Fidelity, 'policy' | 'starts' | 'matched' | 'sameHosts' | 'early' | 'startsInLog'> {
	readonly text: string;
}
