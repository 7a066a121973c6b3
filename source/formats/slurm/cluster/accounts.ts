import {getOrInsert} from '../../../base/maps.js';
import {MAX_TASKS} from '../../../model/job-builder.js';
import type {Account, Qos} from '../../../model/site.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';

interface Draft {
	parent?: string;
	shares: number;
	readonly users: Map<string, {shares: number}>;
}

/** One entry for each account, and for each of its users in each partition. */
export function associationsOf(facts: Facts): Entry[] {
	return facts.named('association', row => [row.name, row.text('User'), row.text('Partition')].join('|'));
}

/** Slurm's root account is the top of the tree here, so its own users make an account beside its children. */
export function accountsOf(facts: Facts): Account[] {
	const accounts = new Map<string, Draft>();
	const ancestors: string[] = [];
	for (const row of associationsOf(facts)) {
		const [name, user] = [row.name, row.text('User')];
		const sharesParent = row.says('Share', /^parent$/);
		if (sharesParent) facts.unmodelled.add('Fairshare=parent');
		const shares = sharesParent ? 1 : (row.count('Share') ?? 1);
		const account = getOrInsert(accounts, name, () => ({shares: 1, users: new Map()}));
		if (user !== undefined) {
			account.users.set(user, {shares});
			continue;
		}
		const depth = row.count('depth') ?? 0;
		ancestors[depth] = name;
		account.parent = row.text('ParentName') ?? ancestors[depth - 1];
		account.shares = shares;
	}
	if (accounts.size > 2 && [...accounts.values()].every(({parent}) => parent === undefined))
		facts.notes.push(
			'Accounts are taken as siblings, since no file gives their parents: "sacctmgr -P show assoc tree" does.',
		);
	return [...accounts].map(([name, {parent, shares, users}]) => ({
		name,
		...(parent !== undefined && parent !== 'root' && accounts.has(parent) && {parent}),
		shares,
		...(users.size > 0 && {users: Object.fromEntries(users)}),
	}));
}

export function qosOf(facts: Facts): Qos[] {
	return facts.named('qos').map(row => ({name: row.name, priority: Math.min(row.weight('Priority') ?? 0, MAX_TASKS)}));
}
