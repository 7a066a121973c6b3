import type {Diagnosis} from '../../../model/diagnosis.js';
import type {JobTable} from '../../../model/jobs.js';

export interface Setting {
	readonly jobs: JobTable;
	/** Writes a time as briefly as the present allows. */
	readonly clock: (time: number) => string;
}

/**
 * What kind of wait it is, which gives it its colour on the screen:
 * - `asked`: the job or its owner asked for it;
 * - `room`: the cluster is full;
 * - `turn`: others go first;
 * - `rule`: there may be room, but a rule keeps the job from it;
 * - `stuck`: it may not end unless someone acts;
 * - `unknown`: nothing accounts for it.
 */
export type Nature = 'asked' | 'room' | 'turn' | 'rule' | 'stuck' | 'unknown';

/** All that is said of one reason for pending. */
export interface Reason {
	readonly nature: Nature;
	/** What fills its part of a bar on the screen, so that it is not told by colour alone. */
	readonly glyph: '■' | '━' | '»' | '‖' | '%' | '→' | '×' | '·';
	/** In a report, where each reason has a colour of its own. */
	readonly legend: {readonly name: string; readonly color: string; readonly meaning: string};
	/** Why one job pends, with the numbers. Empty sentences are left out. */
	sentences(diagnosis: Diagnosis, setting: Setting): string[];
}
