// A comparison as plain data. Times are in seconds, and shares from 0 to 1.

import type {SlurmLines} from '../../model/slurm-lines.js';
import type {Summary} from '../summary.js';
import type {Trust} from '../verify/log/result.js';

/** Of one replay: waits are of the jobs submitted in its window, and use is what falls in it. */
export interface Figures extends Summary {
	readonly medianWait: number;
	readonly p95Wait: number;
	/** `slots` first, then whatever else the cluster declares and a job takes. */
	readonly utilizationByResource: Readonly<Record<string, number>>;
}

export interface Change {
	readonly base: number;
	readonly other: number;
	/** The least and the greatest of `other − base` over the run and its reruns. Absent without reruns. */
	readonly range?: readonly [low: number, high: number];
	/** Whether the difference is no more than noise. Absent without reruns. */
	readonly isNoise?: boolean;
}

export type Unit = 'count' | 'seconds' | 'ratio' | 'share' | 'slotSeconds';

export interface FigureChange extends Change {
	/** Its path in `Figures`. */
	readonly key: string;
	readonly label: string;
	readonly unit: Unit;
	readonly record?: number;
}

export const groupings = ['user', 'account', 'queue', 'size'] as const;
export type Grouping = (typeof groupings)[number];

/** The mean wait of a group's jobs that start on both sides. */
export interface GroupChange extends Change {
	readonly name: string;
	readonly jobs: number;
	readonly sooner: number;
	readonly later: number;
}

/** A start is null if the job never starts on that side. */
export interface JobChange {
	readonly job: string;
	readonly user: string;
	readonly base: number | null;
	readonly other: number | null;
}

/** The earliest start that only one side makes. `time` and `round` are that side's. */
export interface FirstDifference extends JobChange {
	readonly time: number;
	readonly round: number;
	readonly side: 'base' | 'other';
	/** `start` if the job starts at another time; else what else differs about it. */
	readonly what: 'start' | 'tasks';
	/** The shell command that opens the dashboard there. */
	readonly command?: string;
}

export interface Comparison {
	/** What makes the change in Slurm. */
	readonly slurm?: SlurmLines;
	readonly base: Figures;
	readonly other: Figures;
	/** The log's own schedule, if it has one. */
	readonly record?: Figures;
	/** How well the base's policy makes the log's own starts. */
	readonly trust?: Trust;
	readonly firstDifference: FirstDifference | null;
	readonly figures: readonly FigureChange[];
	/** Sizes in order; the others from the greatest gain to the greatest loss, in total time waited. */
	readonly groups: Readonly<Record<Grouping, readonly GroupChange[]>>;
	/** How many jobs wait less on the other side, and how many longer or for ever. */
	readonly sooner: number;
	readonly later: number;
	/** The few jobs that gain most, then the few that lose most. `delay` is the change in wait; null if infinite. */
	readonly mostChanged: readonly (JobChange & {readonly delay: number | null})[];
	/** How many reruns the noise was measured on. */
	readonly repeats: number;
}
