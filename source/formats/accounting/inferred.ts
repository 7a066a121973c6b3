import type {Workload} from '../../model/workload.js';

/** What a note on an inferred cluster ends with. */
export const INFERRED_ADVICE = 'Give the real one with --cluster.';

/** A saved file holds its notes as sentences only, so its reader has to find that one again. */
export function savedNotes(notes: readonly string[]): Pick<Workload, 'notes' | 'inferredNote'> {
	return {notes, inferredNote: notes.find(note => note.endsWith(INFERRED_ADVICE))};
}

/** For a workload whose hosts are no longer those that its log showed. */
export function withRealHosts<About extends Pick<Workload, 'notes' | 'inferredNote'>>(about: About): About {
	const notes = about.notes.filter(note => note !== about.inferredNote);
	return {...about, isClusterInferred: undefined, inferredNote: undefined, notes};
}
