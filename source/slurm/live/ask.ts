import {runSlurmCommand} from '../run-command.js';
import {type Period, type QueryName, queries} from './queries.js';

/** Variables by which a user changes what these commands print, or which cluster they ask. */
const preferences = /^(SACCT|SACCTMGR|SQUEUE|SCONTROL|SINFO|SSHARE|LC)_|^(SLURM_CLUSTERS|LANGUAGE)$/;

export type Ask = (query: QueryName, period: Period) => Promise<string>;

function pinnedEnvironment(): NodeJS.ProcessEnv {
	const kept = Object.entries(process.env).filter(([name]) => !preferences.test(name));
	// A length of 0 keeps an array's list of indices whole.
	return {...Object.fromEntries(kept), LC_ALL: 'C', TZ: 'UTC', SLURM_TIME_FORMAT: 'standard', SLURM_BITSTR_LEN: '0'};
}

/** Runs queries, with no shell, giving each this many seconds. */
export function askWithin(seconds: number): Ask {
	const options = {env: pinnedEnvironment(), seconds, lastLineOnly: true};
	return (query, period) => runSlurmCommand(queries[query](period), options);
}
