import type {Entry, Kind} from './entry.js';
import type {Facts} from './facts.js';
import {schedulerParameters} from './scheduling.js';

/** A key, and the values of it that matter; by default any that is not zero, no or all. */
type Setting = string | readonly [key: string, matters: RegExp];

const words = (text: string) => text.split(' ');
const usageLimits = words('GrpTRESMins GrpTRESRunMins GrpWall GrpSubmit MaxTRESMins MaxTRESPerNode');

const settings: Partial<Record<Kind, readonly Setting[]>> = {
	settings: [
		...words('JobSubmitPlugins OverTimeLimit PreemptExemptTime MaxMemPerCPU MaxMemPerNode DefMemPerGPU DefCpuPerGPU'),
		...words('PriorityFavorSmall PriorityWeightAssoc PriorityWeightTRES PriorityUsageResetPeriod SuspendProgram'),
		'PrioritySiteFactorPlugin',
		['PriorityFlags', /accrue|calculate|depth|incr|max_tres|no_normal|small/],
		['FairShareDampeningFactor', /^(?!1$)\d/],
		['PreemptType', /qos/],
		['PreemptMode', /gang/],
		['SelectType', /linear/],
		['SelectTypeParameters', /lln|socket|one_task/],
		['TopologyPlugin', /tree|torus|block/],
	],
	node: [['CpuSpecList', /\d/]],
	partition: [
		...words('AllowAccounts AllowGroups AllowQos DenyAccounts DenyQos ExclusiveUser GraceTime LLN RootOnly ReqResv'),
		...words('MaxMemPerCPU MaxMemPerNode DefMemPerGPU DefCpuPerGPU OverTimeLimit TRESBillingWeights'),
		['SelectTypeParameters', /cr_/],
		['MinNodes', /^(?![01]$)\d/],
		['OverSubscribe', /yes|force|exclusive/],
		['Shared', /yes|force|exclusive/],
		['State', /down|inactive/],
	],
	qos: [
		...usageLimits,
		...words('Preempt GraceTime Flags MinTRES MaxSubmitPU MaxSubmitPA'),
		['UsageFactor', /^(?!1(\.0*)?$)./],
	],
	association: [...usageLimits, 'MaxSubmit', 'Priority'],
};

const parameters = words(
	'bf_window bf_interval bf_resolution bf_max_job_user bf_max_job_part bf_max_job_assoc bf_max_job_user_part bf_max_job_start bf_min_age_reserve bf_min_prio_reserve bf_job_part_count_reserve bf_busy_nodes default_queue_depth partition_job_depth defer pack_serial_at_end assoc_limit_stop',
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
