import type {Workload} from '../../model/workload.js';

/** What a note on an inferred cluster ends with. */
export const INFERRED_ADVICE = 'Give the real one with --cluster.';

/** For a workload whose hosts are no longer those that its log showed. */
export function withRealHosts<About extends Pick<Workload, 'isClusterInferred' | 'notes'>>(about: About): About {
	return {...about, isClusterInferred: undefined, notes: about.notes.filter(note => !note.endsWith(INFERRED_ADVICE))};
}
