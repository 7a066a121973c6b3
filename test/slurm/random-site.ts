import {dice} from './dice.js';

/** Slurm's units for these are minutes, so they are set as low as they go, to matter in a run of minutes. */
const QUICK = ['PriorityCalcPeriod=1', 'PriorityDecayHalfLife=5', 'PriorityMaxAge=5', 'KillWait=2'];

function nodeKinds({pick, chance}) {
	const kinds = [{prefix: 'c', count: pick(4, 5, 6), cores: pick(4, 8), threads: pick(1, 1, 2), gpus: 0}];
	if (chance(0.7))
		kinds.push({prefix: 'f', count: pick(1, 2, 3), cores: pick(12, 16), threads: pick(1, 1, 2), gpus: 0});
	if (chance(0.6)) kinds.push({prefix: 'g', count: 2, cores: 8, threads: 1, gpus: pick(2, 4)});
	const weighted = chance(0.5);
	return kinds.map(kind => ({
		...kind,
		names: `${kind.prefix}[1-${kind.count}]`,
		cpus: kind.cores * kind.threads,
		memory: kind.cores * kind.threads * pick(1500, 2000, 4000),
		weight: weighted ? pick(1, 10, 20) : 1,
	}));
}

function nodeLine({prefix, names, count, cores, threads, memory, weight, gpus}, index) {
	const port = 17001 + 10 * index;
	const address = `NodeHostname=ctl NodeAddr=127.0.0.1 Port=[${port}-${port + count - 1}]`;
	const shape = `Sockets=2 CoresPerSocket=${cores / 2} ThreadsPerCore=${threads} RealMemory=${memory}`;
	return `NodeName=${names} ${address} ${shape} Weight=${weight} Features=k${prefix}${gpus ? ` Gres=gpu:a100:${gpus}` : ''}`;
}

function partitionsOf(kinds, {pick, chance}) {
	const partitions = [{name: 'main', kinds: kinds.filter(({gpus}) => !gpus)}];
	if (kinds.at(-1).gpus) partitions.push({name: 'gpu', kinds: [kinds.at(-1)]});
	if (chance(0.6)) partitions.push({name: 'wide', kinds});
	if (chance(0.5)) partitions.push({name: 'small', kinds: [kinds[0]], exclusive: chance(0.4)});
	const [tiered, billed] = [chance(0.5), chance(0.5)];
	return partitions.map((partition, index) => ({
		...partition,
		line: [
			`PartitionName=${partition.name} Nodes=${partition.kinds.map(({names}) => names)} MaxTime=10`,
			`PriorityTier=${tiered ? pick(1, 2) : 1} PriorityJobFactor=${pick(1, 2, 5)}`,
			...(index === 0 ? ['Default=YES'] : []),
			...(partition.exclusive ? ['OverSubscribe=EXCLUSIVE'] : []),
			...(billed ? [`TRESBillingWeights="CPU=1.0,Mem=${pick(0.25, 0.5)}G,GRES/gpu=4"`] : []),
		].join(' '),
	}));
}

function schedulerLines({pick, chance, some}) {
	const parameters = [
		`bf_interval=${pick(5, 10, 15)}`,
		`bf_resolution=${pick(10, 30, 60)}`,
		...some(0.3, `sched_interval=${pick(10, 20)}`, `bf_max_job_user=${pick(3, 6)}`),
		...some(0.15, `bf_max_job_test=${pick(8, 15)}`, `bf_window=${pick(4, 8)}`, `default_queue_depth=${pick(5, 10)}`),
	];
	const factors = some(0.6, 'Age', 'Fairshare', 'JobSize', 'Partition', 'QOS');
	return [
		`SchedulerType=sched/${chance(0.9) ? 'backfill' : 'builtin'}`,
		`SchedulerParameters=${parameters}`,
		'PriorityType=priority/multifactor',
		...factors.map(factor => `PriorityWeight${factor}=${pick(1000, 3000, 10000)}`),
		...some(0.15, 'PriorityFavorSmall=YES', 'PriorityFlags=NO_FAIR_TREE'),
	];
}

/** A small site with a seeded choice of nodes, partitions and rules: its files, and the `sacctmgr` commands to run. */
export function randomSite(seed) {
	const rolls = dice(seed);
	const {pick, chance} = rolls;
	const kinds = nodeKinds(rolls);
	const partitions = partitionsOf(kinds, rolls);
	const preempts = chance(0.35);
	const lines = [
		...QUICK,
		...schedulerLines(rolls),
		...(preempts ? ['PreemptType=preempt/qos', `PreemptMode=${pick('CANCEL', 'REQUEUE')}`] : []),
		'Licenses=solver:4',
		'GresTypes=gpu',
		'AccountingStorageTRES=gres/gpu,gres/gpu:a100,license/solver',
		...kinds.map(nodeLine),
		...partitions.map(({line}) => line),
	];
	const devices = kinds
		.filter(({gpus}) => gpus)
		.map(({names, gpus}) => `NodeName=${names} Name=gpu Type=a100 File=/srv/slurm/dev/gpu[0-${gpus - 1}]\n`);
	const limit = pick('MaxJobsPerUser=1', 'MaxJobsPerUser=2', 'MaxTRESPerUser=cpu=32', 'GrpJobs=3', 'GrpTRES=cpu=40');
	return {
		partitions,
		files: {'site.conf': `${lines.join('\n')}\n`, 'gres.conf': devices.join('')},
		accounting: [
			'add qos low priority=10',
			`add qos high priority=100${preempts ? ' preempt=low' : ''}`,
			`add qos capped priority=50 ${limit}`,
			'modify qos normal set priority=20',
			'modify user u1,u2,u3 set qos+=low,high,capped',
			...(chance(0.25) ? [`modify user u2 set MaxJobs=${pick(3, 5)}`] : []),
		],
	};
}
