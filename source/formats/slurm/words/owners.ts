import type {Account, Qos, Queue, Site} from '../../../model/site.js';
import {accountsOf} from '../cluster/accounts.js';
import {qosOf} from '../cluster/qos.js';
import {entryOf, factsOf, type OwnerKind, type Word} from './word.js';

const listKeys = {partition: 'queues', qos: 'qos', account: 'accounts'} as const;

type Named = {readonly name: string};

export const ownersOf = (site: Site, kind: OwnerKind): readonly Named[] => site[listKeys[kind]] ?? [];

function ownerWord<Owner extends Named>(
	of: OwnerKind,
	name: string,
	parse: (value: string) => Partial<Owner>,
	read: (owner: Owner, site: Site) => string | number | undefined,
): Word {
	return {
		name,
		of,
		write: (site, value, owner) => ({
			[listKeys[of]]: ownersOf(site, of).map(each => (each.name === owner ? {...each, ...parse(value)} : each)),
		}),
		read(site, owner) {
			const found = ownersOf(site, of).find(each => each.name === owner);
			return found && read(found as Owner, site)?.toString();
		},
	};
}

/** Whom a queue preempts under `preempt/partition_prio`. */
const lowerTiers = (queues: readonly Queue[], queue: Queue) =>
	queues.filter(({preemptMode, priority}) => preemptMode && priority < queue.priority).map(({name}) => name);

const preemptsByTier = (queues: readonly Queue[]) =>
	queues.every(queue => lowerTiers(queues, queue).sort().join() === (queue.preempts ?? []).toSorted().join());

const countOf = (key: string, value: string) => entryOf('partition', {[key]: value}).count(key) ?? 1;
const factorOf = ({factor, priority}: Queue) => factor ?? priority;
const asRank = (rank: number) => (Number.isInteger(rank) && rank >= 0 && rank <= 65_533 ? rank : undefined);

const tier: Word = {
	...ownerWord<Queue>(
		'partition',
		'PriorityTier',
		() => ({}),
		({priority}, {queues}) =>
			preemptsByTier(queues) || queues.every(({preempts}) => !preempts?.length) ? asRank(priority) : undefined,
	),
	write(site, value, owner) {
		const priority = countOf('PriorityTier', value);
		const queues = site.queues.map(each => (each.name === owner ? {...each, priority, factor: factorOf(each)} : each));
		if (!preemptsByTier(site.queues)) return {queues};
		return {
			queues: queues.map(queue => {
				const victims = lowerTiers(queues, queue);
				return {...queue, preempts: victims.length > 0 ? victims : undefined};
			}),
		};
	},
};

const qosWith = (fields: Record<string, string>) => qosOf(factsOf(entryOf('qos', {name: 'typed', ...fields})))[0];

export const ownerWords: readonly Word[] = [
	tier,
	ownerWord<Queue>(
		'partition',
		'PriorityJobFactor',
		value => ({factor: countOf('PriorityJobFactor', value)}),
		queue => asRank(factorOf(queue)),
	),
	ownerWord<Qos>(
		'qos',
		'Priority',
		Priority => ({priority: qosWith({Priority}).priority}),
		({priority}) => (priority < 0 ? undefined : priority),
	),
	ownerWord<Qos>(
		'qos',
		'UsageFactor',
		UsageFactor => ({usageFactor: qosWith({UsageFactor}).usageFactor}),
		({usageFactor = 1}) => usageFactor,
	),
	ownerWord<Account>(
		'account',
		'Fairshare',
		value => {
			const row = entryOf('association', {name: 'typed'}).set({key: 'Fairshare', value, place: {}}, 'Share');
			const [{shares, sharesParent}] = accountsOf(factsOf(row));
			return {shares, sharesParent};
		},
		({shares, sharesParent}) => (sharesParent ? 'parent' : shares),
	),
];
