import type {Limit} from '../../../model/site.js';
import {hasCap} from '../../scenario/prune.js';
import {associationsOf} from './accounts.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {tresOf} from './resources.js';

type Scope = Pick<Limit, 'users' | 'accounts' | 'queues' | 'qos'>;
/** A column of sacctmgr, who has its cap, what it caps, and the kind of limit that Slurm takes it for. */
type Column = readonly [name: string, per: Limit['per'], caps: 'tres' | 'minutes' | 'jobs' | 'time', group: string];

/** For each kind of limit the first of these that sets it decides, even if a later one is stricter. */
const ranks = {overPartition: 0, partitionQos: 1, jobQos: 2, association: 3};

const groupColumns = (per: Limit['per']): Column[] => [
	['GrpTRES', per, 'tres', 'Grp'],
	['GrpJobs', per, 'jobs', 'Grp'],
	['GrpTRESRunMins', per, 'minutes', 'GrpRunMins'],
];
const jobColumns: readonly Column[] = [
	['MaxTRES', 'job', 'tres', 'Max'],
	['MaxWall', 'job', 'time', 'Max'],
];
const qosColumns: readonly Column[] = [
	...groupColumns('cluster'),
	...jobColumns,
	['MaxTRESPU', 'user', 'tres', 'MaxPU'],
	['MaxJobsPU', 'user', 'jobs', 'MaxPU'],
	['MaxTRESRunMinsPU', 'user', 'minutes', 'MaxRunMinsPU'],
	['MaxTRESPA', 'account', 'tres', 'MaxPA'],
	['MaxJobsPA', 'account', 'jobs', 'MaxPA'],
	['MaxTRESRunMinsPA', 'account', 'minutes', 'MaxRunMinsPA'],
];
const accountColumns = groupColumns('cluster');
/** sacctmgr repeats on a user's row the maxima that it inherits. */
const userColumns: readonly Column[] = [...groupColumns('user'), ['MaxJobs', 'user', 'jobs', 'MaxPU'], ...jobColumns];

function capsIn(row: Entry, [column, per, kind]: Column): Partial<Limit> {
	if (kind === 'jobs') return {jobs: row.count(column)};
	if (kind === 'time') return {time: row.duration(column) || undefined};
	const caps = tresOf(row, column);
	const {resources, ...own} = caps;
	if (kind === 'minutes') return {runMinutes: {...own, ...resources}};
	return caps.hosts !== undefined && per !== 'job' ? {...caps, distinctHosts: true} : caps;
}

function limitsIn(row: Entry, columns: readonly Column[], owner: string, scope: Scope, rank: number): Limit[] {
	return columns.flatMap(column => {
		const [name, per, , group] = column;
		const limit = {name: `${owner}/${name}`, per, ...capsIn(row, column), ...scope, group, rank};
		return hasCap(limit) ? limit : [];
	});
}

function partitionLimits(facts: Facts): Limit[] {
	const qos = facts.named('qos');
	/** A QOS with the flag is free of the partition's cap. */
	function unless(flag: RegExp, limit: Limit): Limit[] {
		const bound = qos.filter(row => !row.says('Flags', flag)).map(({name}) => name);
		if (bound.length === qos.length) return [limit];
		return bound.length > 0 ? [{...limit, qos: bound}] : [];
	}
	return facts.named('partition').flatMap(partition => {
		const {name} = partition;
		const [time, hosts] = [partition.duration('MaxTime'), partition.count('MaxNodes')];
		const [slots, queues] = [partition.count('MaxCPUsPerNode'), [name]];
		const limits: Limit[] = [];
		if (time) limits.push(...unless(/partitiontimelimit/, {name: `${name}/MaxTime`, per: 'job', time, queues}));
		if (hosts) limits.push(...unless(/partitionmaxnodes/, {name: `${name}/MaxNodes`, per: 'job', hosts, queues}));
		if (slots) limits.push({name: `${name}/MaxCPUsPerNode`, per: 'host', slots, queues});
		return limits;
	});
}

/** A QOS caps the jobs that ask for it, and all those of any partition that names it. */
function qosLimits(facts: Facts): Limit[] {
	const partitions = facts.named('partition');
	return facts.named('qos').flatMap(row => {
		const queues = partitions.filter(partition => partition.text('QOS') === row.name).map(({name}) => name);
		const rank = row.says('Flags', /overpartqos/) ? ranks.overPartition : ranks.jobQos;
		return [
			...limitsIn(row, qosColumns, row.name, {qos: [row.name]}, rank),
			...(queues.length > 0 ? limitsIn(row, qosColumns, `${queues[0]}/${row.name}`, {queues}, ranks.partitionQos) : []),
		];
	});
}

/** Users of one account with the same cap share a limit, so that thousands of users do not make thousands of limits. */
function associationLimits(facts: Facts): Limit[] {
	const rows = associationsOf(facts);
	const partitions = facts.named('partition').map(({name}) => name);
	const byMember = Map.groupBy(rows, row => `${row.name}|${row.text('User')}`);
	/** A user's association for one partition stands in for their other one there. */
	function queuesOf(row: Entry): string[] | undefined {
		const own = row.text('Partition');
		if (own) return [own];
		const taken = byMember.get(`${row.name}|${row.text('User')}`)?.map(other => other.text('Partition'));
		const left = partitions.filter(name => !taken?.includes(name));
		return left.length < partitions.length ? left : undefined;
	}
	const limits = new Map<string, Limit & {users?: string[]}>();
	for (const row of rows) {
		const [user, queues] = [row.text('User'), queuesOf(row)];
		const isEveryone = row.name === 'root' && user === undefined;
		const scope = {...(!isEveryone && {accounts: [row.name]}), ...(queues && {queues})};
		const columns = user === undefined ? accountColumns : userColumns;
		for (const limit of limitsIn(row, columns, row.name, scope, ranks.association)) {
			const shared = limits.getOrInsertComputed(JSON.stringify(limit), () => ({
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
