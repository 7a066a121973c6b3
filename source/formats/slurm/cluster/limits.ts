import {getOrInsert} from '../../../base/maps.js';
import type {Limit} from '../../../model/site.js';
import {hasCap} from '../../scenario/prune.js';
import {associationsOf} from './accounts.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {tresOf} from './resources.js';

type Scope = Pick<Limit, 'users' | 'accounts' | 'queues' | 'qos'>;
/** A column of sacctmgr, who has its cap, and what it caps. */
type Column = readonly [name: string, per: Limit['per'], caps: 'tres' | 'jobs' | 'time'];

const groupColumns: readonly Column[] = [
	['GrpTRES', 'cluster', 'tres'],
	['GrpJobs', 'cluster', 'jobs'],
];
const jobColumns: readonly Column[] = [
	['MaxTRES', 'job', 'tres'],
	['MaxWall', 'job', 'time'],
];
const qosColumns: readonly Column[] = [
	...groupColumns,
	...jobColumns,
	['MaxTRESPU', 'user', 'tres'],
	['MaxJobsPU', 'user', 'jobs'],
	['MaxTRESPA', 'account', 'tres'],
	['MaxJobsPA', 'account', 'jobs'],
];
/** sacctmgr repeats on a user's row the maxima that it inherits. */
const userColumns: readonly Column[] = [
	['GrpTRES', 'user', 'tres'],
	['GrpJobs', 'user', 'jobs'],
	['MaxJobs', 'user', 'jobs'],
	...jobColumns,
];

function limitsIn(row: Entry, columns: readonly Column[], owner: string, scope: Scope): Limit[] {
	return columns.flatMap(([column, per, kind]) => {
		const caps =
			kind === 'tres'
				? tresOf(row, column)
				: {[kind]: kind === 'jobs' ? row.count(column) : row.duration(column) || undefined};
		const limit = {name: `${owner}/${column}`, per, ...caps, ...scope};
		return hasCap(limit) ? limit : [];
	});
}

function partitionLimits(facts: Facts): Limit[] {
	return facts.named('partition').flatMap(partition => {
		const {name} = partition;
		const [time, hosts] = [partition.duration('MaxTime'), partition.count('MaxNodes')];
		const slots = partition.count('MaxCPUsPerNode');
		const limits: Limit[] = [];
		if (time) limits.push({name: `${name}/MaxTime`, per: 'job', time, queues: [name]});
		if (hosts) limits.push({name: `${name}/MaxNodes`, per: 'job', hosts, queues: [name]});
		if (slots) limits.push({name: `${name}/MaxCPUsPerNode`, per: 'host', slots, queues: [name]});
		return limits;
	});
}

/** A QOS caps the jobs that ask for it, and all those of any partition that names it. */
function qosLimits(facts: Facts): Limit[] {
	const partitions = facts.named('partition');
	return facts.named('qos').flatMap(row => {
		const queues = partitions.filter(partition => partition.text('QOS') === row.name).map(({name}) => name);
		return [
			...limitsIn(row, qosColumns, row.name, {qos: [row.name]}),
			...(queues.length > 0 ? limitsIn(row, qosColumns, `${queues[0]}/${row.name}`, {queues}) : []),
		];
	});
}

/** Users of one account with the same cap share a limit, so that thousands of users do not make thousands of limits. */
function associationLimits(facts: Facts): Limit[] {
	const limits = new Map<string, Limit & {users?: string[]}>();
	for (const row of associationsOf(facts)) {
		const [user, partition] = [row.text('User'), row.text('Partition')];
		const isEveryone = row.name === 'root' && user === undefined;
		const scope = {...(!isEveryone && {accounts: [row.name]}), ...(partition && {queues: [partition]})};
		for (const limit of limitsIn(row, user === undefined ? groupColumns : userColumns, row.name, scope)) {
			const shared = getOrInsert(limits, JSON.stringify(limit), () => ({
				...limit,
				users: user === undefined ? undefined : [],
			}));
			if (user !== undefined) shared.users?.push(user);
		}
	}
	return [...limits.values()];
}

function withDistinctNames(limits: readonly Limit[]): Limit[] {
	const counts = new Map<string, number>();
	return limits.map(limit => {
		const nth = (counts.get(limit.name) ?? 0) + 1;
		counts.set(limit.name, nth);
		return nth > 1 ? {...limit, name: `${limit.name}-${nth}`} : limit;
	});
}

/** Each is named after its owner and Slurm's word for it, such as `batch/MaxTime`. */
export function limitsOf(facts: Facts): Limit[] {
	const accounting = [...qosLimits(facts), ...associationLimits(facts)];
	const {settings} = facts;
	// With sacctmgr's tables alone there is no telling, and they were given to be used.
	const isEnforced = !facts.hasSettings || settings.says('AccountingStorageEnforce', /limits|safe|all/);
	if (!isEnforced && accounting.length > 0)
		facts.notes.push('Left out the limits of accounts and QOS, since AccountingStorageEnforce does not enforce them.');
	return withDistinctNames([...partitionLimits(facts), ...(isEnforced ? accounting : [])]);
}
