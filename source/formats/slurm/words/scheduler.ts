import {InputError} from '../../../base/errors.js';
import {didYouMean} from '../../../base/nearest.js';
import {quoted} from '../../../base/text.js';
import {type Site, type SiteScheduler, slurmSchedulerOf} from '../../../model/site.js';
import {isFrom, slurmNumbers, slurmSwitches} from '../../../model/slurm-settings.js';
import {schedulerOf} from '../cluster/scheduling.js';
import {entryOf, factsOf, isYes, itemsOf, keyOf, type Word} from './word.js';

const YOUNGEST = 'preempt_youngest_first';
const names = [...Object.keys(slurmNumbers), ...slurmSwitches];
const isSimulated = (item: string) => [...names, 'max_job_bf', 'youngest_first'].includes(keyOf(item));

/** Those of slurm.conf's manual that have no effect here. */
const others =
	/^(bf_(continue|hetjob_\w+|licenses|max_time|running_job_reserve|topopt_\w+|yield_\w+|allow_magnetic_slot|ignore_newly_avail_nodes)|sched_min_interval|max_\w+|preempt_(reorder_count|strict_order))$/;

const schedulerWith = (fields: Record<string, string>) => schedulerOf(factsOf(entryOf('settings', fields)));
const ownOf = ({scheduler}: Site): SiteScheduler => scheduler ?? {policy: 'slurm'};

function parse(line: string): SiteScheduler {
	for (const item of itemsOf(line)) {
		const key = keyOf(item);
		const hint = !isSimulated(item) && !others.test(key) && didYouMean(key, names);
		if (hint) throw new InputError(`unknown parameter ${quoted(key)}${hint}`);
		if (Object.hasOwn(slurmNumbers, key) && !/^(\w+=\d+|bf_interval=-1)$/i.test(item))
			throw new InputError(`${key} must be a whole number, not ${quoted(item.slice(key.length + 1))}`);
	}
	return schedulerWith({SchedulerParameters: line});
}

/** Our own words for `bf_max_job_test` would go over it. */
function withDepth(site: Site, scheduler: SiteScheduler): Partial<Site> {
	const isOverridden = site.reservations !== undefined && slurmSchedulerOf({...site, scheduler});
	return {...(isOverridden && {reservations: undefined}), scheduler: {...scheduler, reservations: undefined}};
}

function parameterWord(name: string): Word {
	const itemOf = (value: string) => {
		if (!Object.hasOwn(slurmNumbers, name)) return isYes(name, value) ? name : '';
		if (value.includes(',')) throw new InputError(`${name} takes one number; SchedulerParameters takes a list`);
		return value && `${name}=${value}`;
	};
	return {
		name,
		needs: name.startsWith('bf_') ? 'backfill' : 'slurm',
		write(site, value) {
			const [own, parsed] = [ownOf(site), parse(itemOf(value))];
			const kept = Object.fromEntries(Object.entries(own.parameters ?? {}).filter(([key]) => key !== name));
			const scheduler = {
				...own,
				...(!parsed.backfill && {backfill: false}),
				parameters: {...kept, ...parsed.parameters},
			};
			return name === 'bf_max_job_test' ? withDepth(site, scheduler) : {scheduler};
		},
	};
}

const hasPreemptParameters = (scheduler: SiteScheduler) => isFrom(scheduler, 23.02);
const preemptsYoungest = ({scheduler}: Site) => scheduler?.parameters?.[YOUNGEST] === true;

export const schedulerWords: readonly Word[] = [
	{
		name: 'SchedulerType',
		needs: 'slurm',
		write(site, value) {
			const {backfill} = schedulerWith({SchedulerType: value});
			const own = ownOf(site);
			return {scheduler: {...own, ...(own.policy !== 'slurm' && {reservations: undefined}), policy: 'slurm', backfill}};
		},
		read: site => slurmSchedulerOf(site) && `sched/${site.scheduler?.backfill === false ? 'builtin' : 'backfill'}`,
	},
	{
		name: 'SchedulerParameters',
		needs: 'slurm',
		write(site, value) {
			const [own, {backfill, parameters}] = [ownOf(site), parse(value)];
			const elsewhere = hasPreemptParameters(own) && preemptsYoungest(site) && {[YOUNGEST]: true};
			return withDepth(site, {...own, ...(!backfill && {backfill}), parameters: {...elsewhere, ...parameters}});
		},
		read(site) {
			const scheduler = slurmSchedulerOf(site);
			const depth = site.reservations ?? scheduler?.reservations;
			if (!scheduler || depth === 0) return undefined;
			return Object.entries({...scheduler.parameters, ...(depth && {bf_max_job_test: depth})})
				.filter(([key, value]) => value !== false && !(key === YOUNGEST && hasPreemptParameters(scheduler)))
				.map(([key, value]) => (value === true ? key : `${key}=${value}`))
				.join();
		},
		items: {
			isSimulated,
			stays: (item, site) =>
				keyOf(item) === YOUNGEST
					? preemptsYoungest(site)
					: item === 'bf_interval=-1' && site.scheduler?.backfill === false,
		},
	},
	{
		name: 'PreemptParameters',
		needs: 'slurm',
		write: (site, value) =>
			parameterWord(YOUNGEST).write(site, String(itemsOf(value).map(keyOf).includes('youngest_first')), ''),
		read: site =>
			slurmSchedulerOf(site) && (hasPreemptParameters(ownOf(site)) && preemptsYoungest(site) ? 'youngest_first' : ''),
		items: {isSimulated: item => keyOf(item) === 'youngest_first'},
	},
	...names.map(parameterWord),
];
