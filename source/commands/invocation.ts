/** The command line's flags, as text. A command gets only those that its entry in the table lists. */
export interface Flags {
	readonly policy?: string;
	readonly cluster?: readonly string[];
	readonly slots?: string;
	readonly set?: readonly string[];
	readonly load?: string;
	readonly 'exact-limits'?: boolean;
	readonly with?: readonly string[];
	readonly 'with-cluster'?: readonly string[];
	readonly repeat?: string;
	readonly round?: string;
	readonly vary?: readonly string[];
	readonly threads?: string;
	readonly csv?: boolean;
	readonly slurm?: boolean;
	readonly sbatch?: readonly string[];
	readonly 'dry-run'?: boolean;
	readonly out?: string;
	readonly report?: string;
	readonly force?: boolean;
	readonly format?: string;
	readonly columns?: string;
	readonly timezone?: string;
	readonly at?: string;
	readonly from?: string;
	readonly to?: string;
	readonly json?: boolean;
	readonly jobs?: string;
	readonly record?: string;
	readonly strict?: boolean;
	readonly anonymize?: boolean;
	readonly script?: string;
	readonly every?: string;
	readonly timeout?: string;
}

export interface Invocation {
	/** What follows the command's name and is no flag. */
	readonly args: string[];
	readonly flags: Flags;
}

/** Returns the exit status. */
export type Command = (call: Invocation) => Promise<number>;

export interface Subcommand {
	readonly name: string;
	readonly summary: string;
	/** What its help says besides. */
	readonly about?: string;
	/** Its arguments, the optional ones in brackets. */
	readonly usage: readonly string[];
	readonly examples: readonly string[];
	readonly flags: readonly (keyof Flags)[];
	/** What flags mean to it, where their usual summaries would mislead. */
	readonly meanings?: Readonly<Partial<Record<keyof Flags, string>>>;
	load(): Promise<{default: Command}>;
}
