import type {Entry, Kind} from './entry.js';
import type {Facts} from './facts.js';
import {schedulerParameters} from './scheduling.js';

/** A key, and the values of it that matter; by default any that is not zero, no or all. */
type Setting = string | readonly [key: string, matters: RegExp];

const words = (text: string) => text.split(' ');
const accountingLimits = words(
	'GrpTRESMins GrpWall GrpSubmit GrpJobsAccrue MaxTRESMins MaxTRESPerNode MinPrioThreshold MinPrioThres',
);

const settings: Partial<Record<Kind, readonly Setting[]>> = {
	settings: [
		...words('JobSubmitPlugins MaxMemPerNode CompleteWait PriorityUsageResetPeriod SuspendProgram'),
		...words('PrioritySiteFactorPlugin OverTimeLimit'),
		['PriorityFlags', /calculate|depth|incr/],
		['PreemptMode', /gang|priority/],
		['SelectTypeParameters', /socket|one_task/],
		['TopologyPlugin', /torus|block|ring/],
	],
	node: [['CpuSpecList', /\d/]],
	partition: [
		...words('AllowGroups GraceTime RootOnly ReqResv MaxMemPerNode MaxCPUsPerSocket OverTimeLimit'),
		['SelectTypeParameters', /socket/],
		['MinNodes', /^(?![01]$)\d/],
		['OverSubscribe', /yes|force/],
		['Shared', /yes|force/],
		['Exclusive', /topo/],
	],
	qos: [
		...accountingLimits,
		...words('GraceTime MinTRES MaxSubmitPU MaxSubmitPA MaxJobsAccruePU MaxJobsAccruePA UsageThres LimitFactor'),
		['Flags', /nodecay|relative|requiresres|usagefactorsafe|enforceusage/],
	],
	association: [...accountingLimits, 'MaxSubmit', 'MaxJobsAccrue'],
};

const parameters = words(
	'defer defer_batch assoc_limit_stop bf_licenses bf_running_job_reserve bf_hetjob_immediate bf_hetjob_prio bf_topopt_enable time_min_as_soft_limit preempt_strict_order strict_order min_exempt_priority reclaim_licenses',
);

function isSet(entry: Entry, setting: Setting): boolean {
	return typeof setting === 'string' ? entry.says(setting, /^(?!([0:]+( \w+)?|no|all)$)./) : entry.says(...setting);
}

/** The one note that lists what bears on scheduling in these files and has no effect here. */
export function unmodelledNote(facts: Facts): string[] {
	const found = new Set(parameters.filter(key => isSet(schedulerParameters(facts.settings), key)));
	for (const [kind, listed] of Object.entries(settings)) {
		const entries = kind === 'settings' ? [facts.settings] : facts.all(kind as Kind);
		for (const setting of listed) {
			const key = typeof setting === 'string' ? setting : setting[0];
			if (entries.some(entry => isSet(entry, setting))) found.add(kind === 'settings' ? key : `${kind} ${key}`);
		}
	}
	const all = [...found, ...facts.unmodelled];
	return all.length > 0 ? [`Slurm settings that are not modelled: ${all.join(', ')}.`] : [];
}
