/** Slurm's `SchedulerParameters` that take a number, under its own names and in its own units, with its defaults. */
export const slurmNumbers = {
	batch_sched_delay: 3,
	sched_interval: 60,
	default_queue_depth: 100,
	partition_job_depth: 0,
	sched_max_job_start: 0,
	requeue_delay: 120,
	bf_interval: 30,
	/** Minutes. */
	bf_window: 1440,
	bf_resolution: 60,
	bf_window_linear: 0,
	bf_max_job_test: 500,
	/** 0: as `bf_max_job_test`. */
	bf_node_space_size: 0,
	bf_max_job_user: 0,
	bf_max_job_part: 0,
	bf_max_job_user_part: 0,
	bf_max_job_assoc: 0,
	bf_max_job_start: 0,
	bf_max_job_array_resv: 20,
	bf_min_age_reserve: 0,
	bf_min_prio_reserve: 0,
	bf_job_part_count_reserve: 0,
};

/** Those that are on or off. */
export const slurmSwitches = [
	'bf_one_resv_per_job',
	'bf_busy_nodes',
	'pack_serial_at_end',
	'preempt_youngest_first',
] as const;

export type SlurmParameters = Readonly<typeof slurmNumbers & Record<(typeof slurmSwitches)[number], boolean>>;

export const selectPlugins = ['cons_tres', 'cons_res'] as const;

/** A switch of `topology.conf`. */
export interface NetworkSwitch {
	readonly name: string;
	/** A host list: all the hosts below it. */
	readonly hosts: string;
	/** 0 for one that hosts are plugged into, and one more than the highest below it for any other. */
	readonly level: number;
}

/** What Slurm's scheduler is set to. */
export interface SlurmSettings {
	/** The release whose rules are followed, such as `22.05`. Default: the newest. */
	readonly version?: string;
	/** False for `sched/builtin`. */
	readonly backfill?: boolean;
	readonly select?: (typeof selectPlugins)[number];
	/** `CR_LLN`. */
	readonly leastLoaded?: boolean;
	readonly parameters?: Partial<SlurmParameters>;
	/** Under `topology/tree`. */
	readonly switches?: readonly NetworkSwitch[];
}

export function parametersOf({parameters}: SlurmSettings): SlurmParameters {
	const off = Object.fromEntries(slurmSwitches.map(name => [name, false]));
	return {...slurmNumbers, ...off, ...parameters} as SlurmParameters;
}

/** Whether the rules are those of this release, such as 24.11, or of a later one. */
export const isFrom = ({version}: SlurmSettings, release: number) => !(Number.parseFloat(version ?? '') < release);
