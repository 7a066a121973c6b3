import type {SiteScheduler} from '../../../model/site.js';
import {type SlurmParameters, slurmNumbers, slurmSwitches} from '../../../model/slurm-settings.js';
import {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {hasDefaultsBefore, releaseOf} from './release.js';
import {switchesOf} from './topology.js';

const synonyms = new Map([
	['max_job_bf', 'bf_max_job_test'],
	['youngest_first', 'preempt_youngest_first'],
]);

/** Slurm takes its default where these are 0. */
const positive = /^bf_(interval|window|resolution|max_job_test)$/;

/** `SchedulerParameters` and `PreemptParameters`, as fields of their own. A switch has the value `yes`. */
export function schedulerParameters(settings: Entry): Entry {
	const parameters = new Entry('settings', {});
	for (const list of ['SchedulerParameters', 'PreemptParameters'])
		for (const item of settings.list(list)) {
			const [key, value = 'yes'] = item.replace(/^=/, '').split(/=+/);
			parameters.set({key, value, place: settings.field(list)?.place ?? {}}, synonyms.get(key.toLowerCase()));
		}
	return parameters;
}

function parametersIn(given: Entry): Partial<SlurmParameters> {
	const numbers = Object.keys(slurmNumbers).flatMap(key => {
		const value = given.weight(key);
		return value === undefined || (value === 0 && positive.test(key)) ? [] : [[key, value]];
	});
	return Object.fromEntries([...numbers, ...slurmSwitches.filter(key => given.field(key)).map(key => [key, true])]);
}

export function schedulerOf(facts: Facts): SiteScheduler {
	const {settings} = facts;
	const type = settings.read('SchedulerType', 'sched/backfill or sched/builtin', text =>
		/^(?:sched\/)?(backfill|builtin)$/.exec(text.toLowerCase())?.at(1),
	);
	const given = schedulerParameters(settings);
	const [version, parameters, switches] = [releaseOf(facts), parametersIn(given), switchesOf(facts)];
	return {
		policy: 'slurm',
		...(version && {version}),
		backfill: type !== 'builtin' && given.field('bf_interval')?.value !== '-1',
		...(settings.says('SelectType', /cons_res/) && {select: 'cons_res'}),
		...(settings.says('SelectTypeParameters', /cr_lln/) && {leastLoaded: true}),
		...(Object.keys(parameters).length > 0 && {parameters}),
		...(switches.length > 0 && {switches}),
	};
}

/** Whether every job is given whole nodes. */
export function isLinear(facts: Facts): boolean {
	const {settings} = facts;
	if (settings.text('SelectType')) return settings.says('SelectType', /linear/);
	return hasDefaultsBefore(facts, 23.11) && !settings.says('SelectTypeParameters', /cr_(cpu|core|socket)/);
}

/** Whether jobs take memory from their nodes, as they do unless the settings name only CPUs, cores or sockets. */
export function countsMemory({settings}: Facts): boolean {
	return (
		settings.says('SelectTypeParameters', /memory/) || !settings.says('SelectTypeParameters', /cr_(cpu|core|socket)\b/)
	);
}
