import {plainPolicies, type SiteScheduler} from '../../model/site.js';
import {type SlurmSettings, selectPlugins, slurmNumbers, slurmSwitches} from '../../model/slurm-settings.js';
import {EntryError} from './entry-error.js';
import {choice, commaList, flag, hostList, list, mapping, name, scalar, slurmPriority, whole} from './values.js';

function numberOf(key: string) {
	if (key === 'bf_min_prio_reserve') return slurmPriority;
	return whole(/^bf_(interval|window|resolution|max_job_test)$/.test(key) ? 1 : 0);
}

const parameters = mapping(
	Object.fromEntries([
		...Object.entries(slurmNumbers).map(([key, usual]) => [
			key,
			numberOf(key).optional().describe(`As in slurm.conf. Default: ${usual}.`),
		]),
		...slurmSwitches.map(key => [key, flag.optional().describe('As in slurm.conf. Default: false.')]),
	]),
).transform(given => given as SlurmSettings['parameters']);

const networkSwitch = mapping({
	name: name.describe('Its name in topology.conf.'),
	hosts: commaList(hostList).describe('All the hosts below it.'),
	level: whole(0).default(0).describe('0 if hosts are plugged into it; else one more than the highest below it.'),
});

const slurmKeys = {
	version: scalar('a release such as 22.05', value => (/^\d+\.\d+([.-][\w.-]+)?$/.test(value) ? value : undefined))
		.optional()
		.describe('The release of Slurm whose rules are followed. Default: the newest.'),
	backfill: flag.optional().describe('False for sched/builtin.'),
	select: choice(selectPlugins).optional().describe('Its SelectType. Default: cons_tres.'),
	leastLoaded: flag.optional().describe('Jobs go to the least loaded hosts, as with CR_LLN.'),
	parameters: parameters.optional().describe("Its SchedulerParameters, in Slurm's units."),
	switches: list(networkSwitch).optional().describe('The tree of topology.conf.'),
} satisfies Record<keyof SlurmSettings, unknown>;

export const schedulerSchema = mapping({
	policy: choice([...plainPolicies, 'slurm']).describe("Slurm's scheduler, or the policy that it amounts to."),
	reservations: whole(0).optional().describe('Its backfill depth.'),
	placement: choice(['balanced', 'pack']).optional().describe("Its placement, in place of the site's."),
	...slurmKeys,
});

export const isSlurmKey = (key: string) => Object.hasOwn(slurmKeys, key);

export const notSlurm = (what: string, policy: string) =>
	`${what} is a setting of Slurm's scheduler, and has no effect while scheduler.policy is ${policy}`;

/** For a scheduler that someone has typed. One that was read from slurm.conf keeps its settings under any policy. */
export function refuseIdleSettings(scheduler?: SiteScheduler): void {
	const idle = scheduler?.policy !== 'slurm' && Object.keys(scheduler ?? {}).find(isSlurmKey);
	if (scheduler && idle) throw new EntryError(notSlurm(idle, scheduler.policy), ['scheduler', idle]);
}

export function withoutIdleSettings(scheduler?: SiteScheduler): SiteScheduler | undefined {
	if (!scheduler || scheduler.policy === 'slurm') return scheduler;
	const {policy, reservations, placement} = scheduler;
	return {policy, reservations, placement};
}
