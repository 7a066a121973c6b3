import {parseCount} from '../../formats/slurm/values.js';
import type {Site} from '../../model/site.js';
import {type Row, timeIn} from './rows.js';

const MOST_HALF_LIVES = 4;

/** What Slurm bills a second of the job at. */
function billingOf({AllocTRES = ''}: Row): number {
	const amount = (name: string) => parseCount(new RegExp(`(?:^|,)${name}=([^,]+)`).exec(AllocTRES)?.[1] ?? '');
	return amount('billing') ?? amount('cpu') ?? 0;
}

/**
 * `sshare` gives usage as it is at `now`, and a replay needs it as it was when it `begins`. That is what is left without
 * the replay's own jobs, before the decay since then.
 */
export function withEarlierUsage(site: Site, rows: Iterable<Row>, begins: number, now: number): Site {
	if (!site.accounts?.some(({users = {}}) => Object.values(users).some(({usage}) => usage))) return site;
	const halfLife = site.priority?.halfLife || Infinity;
	const rate = Math.LN2 / halfLife;
	const leftOf = (time: number) => Math.exp(-rate * (now - time));
	const factors = new Map(site.qos?.map(({name, usageFactor}) => [name, usageFactor]));
	const own = new Map<string, number>();
	for (const row of rows) {
		const [start, end] = [timeIn(row.Start) ?? now, Math.min(timeIn(row.End) ?? now, now)];
		if (start >= end) continue;
		const seconds = rate > 0 ? (leftOf(end) - leftOf(start)) / rate : end - start;
		const key = `${row.Account} ${row.User}`;
		own.set(key, (own.get(key) ?? 0) + seconds * billingOf(row) * (factors.get(row.QOS ?? '') ?? 1));
	}
	// After many half-lives, what is left is the error of the subtraction and not old usage.
	const growth = 1 / Math.max(leftOf(Math.min(begins, now)), 2 ** -MOST_HALF_LIVES);
	const accounts = site.accounts.map(account => {
		const users = Object.entries(account.users ?? {}).map(([user, {usage = 0, ...member}]) => {
			const earlier = Math.round((usage - (own.get(`${account.name} ${user}`) ?? 0)) * growth);
			return [user, earlier > 0 ? {...member, usage: earlier} : member] as const;
		});
		return account.users ? {...account, users: Object.fromEntries(users)} : account;
	});
	return {...site, accounts};
}
