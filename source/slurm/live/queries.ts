/** The span of time to ask about, in Unix seconds. */
export interface Period {
	readonly from: number;
	readonly to: number;
}

/** Nothing in Slurm's output is escaped, so every field ends in a control character that nobody types. */
export const FIELD_END = '\x1f';

/** What sacct is asked for, each with squeue's name for it. */
const sharedColumns = {
	JobID: 'JobArrayID',
	User: 'UserName',
	Account: 'Account',
	Partition: 'Partition',
	QOS: 'QOS',
	Submit: 'SubmitTime',
	Eligible: 'EligibleTime',
	Start: 'StartTime',
	End: 'EndTime',
	Timelimit: 'TimeLimit',
	AllocTRES: 'tres-alloc',
	NodeList: 'NodeList',
	State: 'State',
	Reason: 'Reason',
	Constraints: 'Feature',
	Reservation: 'Reservation',
	JobName: 'Name',
};
/** The controller also knows what a script's own `#SBATCH` lines asked for. */
const squeueFields = {
	...sharedColumns,
	Dependency: 'Dependency',
	Nice: 'Nice',
	Requeue: 'Requeue',
	OverSubscribe: 'OverSubscribe',
	WantedNodes: 'ReqNodes',
	ExcludedNodes: 'ExcNodes',
	TresPerNode: 'tres-per-node',
};

export type Column = keyof typeof squeueFields | 'ReqTRES' | 'Suspended' | 'SubmitLine' | 'Partitions';

const oldSacctColumns = [...Object.keys(sharedColumns), 'ReqTRES', 'Suspended'] as Column[];
export const columnsOf = {
	queue: Object.keys(squeueFields) as Column[],
	history: [...oldSacctColumns, 'SubmitLine'] as Column[],
	/** Before Slurm 21.08. */
	oldHistory: oldSacctColumns,
};

/** As Slurm spells a time. Its commands are run in UTC. */
export function slurmTime(seconds: number): string {
	return new Date(seconds * 1000).toISOString().slice(0, 19);
}

const sacctmgr = (...what: string[]) => ['sacctmgr', '--readonly', '--parsable2', 'show', ...what];
const between = ({from, to}: Period) => [`start=${slurmTime(from)}`, `end=${slurmTime(to)}`];

const sacct = ({from, to}: Period, columns: Column[]) => [
	'sacct',
	'--allusers',
	'--allocations',
	'--duplicates',
	'--noheader',
	'--parsable',
	`--delimiter=${FIELD_END}`,
	`--starttime=${slurmTime(from)}`,
	`--endtime=${slurmTime(to)}`,
	`--format=${columns.join()}`,
];

/** Every command that the program ever runs. Each only reads, and takes nothing from the user but two numbers. */
export const queries = {
	queue: () => [
		'squeue',
		'--all',
		'--noheader',
		'--states=all',
		`--Format=${Object.values(squeueFields).map(field => `${field}:${FIELD_END}`)}`,
	],
	history: (period: Period) => sacct(period, columnsOf.history),
	oldHistory: (period: Period) => sacct(period, columnsOf.oldHistory),
	config: () => ['scontrol', 'show', 'config'],
	partitions: () => ['scontrol', '--all', '--oneliner', 'show', 'partition'],
	nodes: () => ['scontrol', '--all', '--oneliner', 'show', 'node'],
	reservations: () => ['scontrol', '--oneliner', 'show', 'reservation'],
	topology: () => ['scontrol', 'show', 'topology'],
	shares: () => ['sshare', '--all', '--long', '--parsable2'],
	associations: () => sacctmgr('assoc', 'tree'),
	qos: () => sacctmgr('qos'),
	outages: (period: Period) => sacctmgr('event', ...between(period)),
	pastReservations: (period: Period) =>
		sacctmgr('reservation', ...between(period), 'format=Cluster,Name,TRES,TimeStart,TimeEnd,NodeName,Flags'),
} satisfies Record<string, (period: Period) => string[]>;

export type QueryName = keyof typeof queries;
