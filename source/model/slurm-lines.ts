/** What to tell Slurm, to make a change that was simulated. */
export interface SlurmLines {
	/** Whole lines of slurm.conf. */
	readonly conf: readonly string[];
	/** For each partition, the settings that change on its line. */
	readonly partitions: readonly string[];
	/** For a POSIX shell. */
	readonly commands: readonly string[];
	/** The lists in `conf` that may lack items, since no file gave them as they stand. */
	readonly partial: readonly string[];
	/** The changes that these lines do not make. */
	readonly leftOut: readonly string[];
}
