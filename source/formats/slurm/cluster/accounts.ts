import type {Account, Member} from '../../../model/site.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';

interface Draft {
	parent?: string;
	shares: number;
	sharesParent?: boolean;
	priority?: number;
	readonly users: Map<string, Member>;
}

/** One entry for each account, and for each of its users in each partition. */
export function associationsOf(facts: Facts): Entry[] {
	return facts.named('association', row => [row.name, row.text('User'), row.text('Partition')].join('|'));
}

/** sshare has a row for each of a user's partitions, and may have been run more than once: the first run is taken. */
function sharesOf(facts: Facts): Entry[] {
	const rows = facts.all('share');
	return rows.filter(row => row.place.file === rows[0].place.file && row.text('Time') === rows[0].text('Time'));
}

const usageIn = (row: Entry) =>
	row.read('RawUsage', 'a number', text => (/^\d{1,20}(\.\d+)?(e\+?\d\d?)?$/i.test(text) ? Number(text) : undefined));

/** Slurm's root account is the top of the tree here, so its own users compete with its children, each on their own. */
export function accountsOf(facts: Facts): Account[] {
	const accounts = new Map<string, Draft>();
	const ancestors: string[] = [];
	for (const row of [...sharesOf(facts), ...associationsOf(facts)]) {
		const [name, user] = [row.name, row.text('User')];
		const account = accounts.getOrInsertComputed(name, () => ({shares: 1, users: new Map()}));
		const known = user === undefined ? account : account.users.get(user);
		const key = row.kind === 'share' ? 'RawShares' : 'Share';
		const sharesParent = row.text(key) ? row.says(key, /^parent$/) : known?.sharesParent;
		const shares = sharesParent ? 1 : (row.count(key) ?? known?.shares ?? 1);
		if (user !== undefined) {
			const priority = row.weight('Priority') ?? account.priority;
			const usage = (account.users.get(user)?.usage ?? 0) + (usageIn(row) ?? 0);
			account.users.set(user, {
				shares,
				...(usage && {usage}),
				...(sharesParent && {sharesParent}),
				...(priority && {priority}),
			});
			continue;
		}
		const depth = row.count('depth') ?? 0;
		ancestors[depth] = name;
		account.parent = row.text('ParentName') ?? ancestors[depth - 1] ?? account.parent;
		account.shares = shares;
		account.sharesParent = sharesParent;
		account.priority = row.weight('Priority') ?? accounts.get(account.parent)?.priority;
	}
	if (accounts.size > 2 && [...accounts.values()].every(({parent}) => parent === undefined))
		facts.notes.push(
			'Accounts are taken as siblings, since no file gives their parents: "sacctmgr -P show assoc tree" does.',
		);
	const root = accounts.get('root');
	if (root) root.sharesParent = true;
	return [...accounts].map(([name, {parent, shares, sharesParent, users}]) => ({
		name,
		...(parent !== undefined && parent !== 'root' && accounts.has(parent) && {parent}),
		shares,
		...(sharesParent && {sharesParent}),
		...(users.size > 0 && {users: Object.fromEntries(users)}),
	}));
}
