import {type FlagName, type Flags, flags} from './flags.js';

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
	readonly flags: readonly FlagName[];
	/** What flags mean to it, where their usual summaries would mislead. */
	readonly meanings?: Readonly<Partial<Record<FlagName, string>>>;
	load(): Promise<{default: Command}>;
}

/** A command's flags, with what each means to it. */
export function optionsOf({flags: names, meanings}: Subcommand) {
	return names.map(name => ({...flags[name], name, summary: meanings?.[name] ?? flags[name].summary}));
}
