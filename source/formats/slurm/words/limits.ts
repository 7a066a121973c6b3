import {InputError} from '../../../base/errors.js';
import {quoted} from '../../../base/text.js';
import type {Limit, Site} from '../../../model/site.js';
import {hasCap} from '../../scenario/prune.js';
import {limitsOf} from '../cluster/limits.js';
import {entryOf, factsOf, itemsOf, keyOf, type OwnerKind, slurmTime, tresName, type Word} from './word.js';

const columns: Record<OwnerKind, string> = {
	partition: 'MaxTime MaxNodes MaxCPUsPerNode',
	qos: 'GrpTRES GrpTRESRunMins GrpJobs MaxTRES MaxWall MaxTRESPU MaxJobsPU MaxTRESRunMinsPU MaxTRESPA MaxJobsPA MaxTRESRunMinsPA',
	account: 'GrpTRES GrpTRESRunMins GrpJobs',
};

/** What the limits would be if Slurm's files gave an owner this value and nothing else. */
function limitsFor({queues}: Site, of: OwnerKind, owner: string, column: string, value: string): Limit[] {
	const row = entryOf(of === 'account' ? 'association' : of, {name: owner, [column]: value});
	const partitions = queues.filter(({partitionQos}) => of === 'qos' && partitionQos === owner);
	return limitsOf(factsOf(row, ...partitions.map(({name}) => entryOf('partition', {name, QOS: owner}))));
}

/** Limits from Slurm's files are named `OWNER/COLUMN`, after a partition for its QOS, and numbered if names clash. */
function isOf({name, qos, queues, accounts, users}: Limit, of: OwnerKind, owner: string, column: string): boolean {
	if (!name.includes(column)) return false;
	const [own, stem] = [`${owner}/${column}`, name.replace(/-\d+$/, '')];
	if (of === 'qos') return stem === own ? !!qos && !queues : stem === `${queues?.[0]}/${own}`;
	return stem === own && !users && (of === 'partition' ? !!queues && !accounts : !queues && !qos);
}

/** A site keeps a QOS's flags only in its limits: whom partitions do not cap, and which QOS outrank a partition's. */
function flagged({limits = []}: Site, of: OwnerKind, {qos}: Limit, column: string): Partial<Limit> {
	if (of === 'partition') {
		const like = limits.find(limit => limit.queues && isOf(limit, of, limit.queues[0], column));
		return {qos: like?.qos};
	}
	const like = qos && limits.find(limit => limit.group && !limit.queues && limit.qos?.join() === qos.join());
	return like ? {rank: like.rank} : {};
}

function tresText(site: Site, {slots, hosts, mem, billing, resources, runMinutes}: Limit): string {
	return Object.entries(runMinutes ?? {slots, hosts, mem, billing, ...resources})
		.filter(([, cap]) => cap !== undefined)
		.map(([resource, cap]) => `${tresName(site, resource)}=${cap}`)
		.join();
}

/** As in sacctmgr, the resources that are not named keep their caps, and −1 clears one. */
function mergedTres(before: string, typed: string): string {
	if (/^(|-1|none|unlimited)$/i.test(typed)) return '';
	const items = new Map([...itemsOf(before), ...itemsOf(typed)].map(item => [keyOf(item), item]));
	const unknown = items.keys().find(key => !/^(cpu|mem|node|billing|(gres|license)\/.+)$/.test(key));
	if (unknown !== undefined)
		throw new InputError(
			`unknown resource ${quoted(unknown)}; give cpu, mem, node, billing, gres/NAME or license/NAME`,
		);
	const kept = items.values().filter(item => !item.endsWith('=-1'));
	return [...kept].map(item => item.replace(/^[^=/]+/, key => key.toLowerCase())).join();
}

export const isTres = (column: string) => column.includes('TRES');

function limitWord(of: OwnerKind, column: string): Word {
	const none = isTres(column) ? '' : of === 'partition' ? 'UNLIMITED' : '-1';
	function textOf(site: Site, limit?: Limit): string {
		if (!limit) return none;
		if (isTres(column)) return tresText(site, limit);
		if (/Time|Wall/.test(column)) return limit.time === undefined ? none : slurmTime(limit.time);
		return String(limit[column === 'MaxNodes' ? 'hosts' : column.includes('CPU') ? 'slots' : 'jobs'] ?? none);
	}
	const found = ({limits = []}: Site, owner: string) => limits.filter(limit => isOf(limit, of, owner, column));
	return {
		name: column,
		of,
		write(site, value, owner) {
			const old = found(site, owner);
			const text = isTres(column) ? mergedTres(textOf(site, old[0]), value) : value;
			const others = (site.limits ?? []).filter(limit => !old.includes(limit));
			const made = limitsFor(site, of, owner, column, text).map(limit => {
				let {name} = limit;
				for (let nth = 2; others.some(other => other.name === name); nth++) name = `${limit.name}-${nth}`;
				return {...limit, name, ...flagged(site, of, limit, column)};
			});
			if (text && !/^(-1|none|unlimited|infinite)$/i.test(text) && !made.some(hasCap))
				throw new InputError(`${quoted(value)} sets no limit that is simulated`);
			const at = old.length > 0 ? (site.limits ?? []).indexOf(old[0]) : others.length;
			return {limits: others.toSpliced(at, 0, ...made)};
		},
		read(site, owner) {
			// A QOS has one value, for its own jobs and for those of its partitions.
			const [text = none, ...others] = new Set(found(site, owner).map(limit => textOf(site, limit)));
			return others.length > 0 ? undefined : text;
		},
	};
}

export const limitWords: readonly Word[] = Object.entries(columns).flatMap(([of, names]) =>
	names.split(' ').map(column => limitWord(of as OwnerKind, column)),
);
