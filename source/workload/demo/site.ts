import {HOUR, MINUTE} from '../../base/units.js';
import type {JobProfile} from '../../model/jobs.js';
import type {Account, Site} from '../../model/site.js';

const GB = 1024;

const CPU_HOSTS = 'node[01-72],big[1-6],arm[01-10],old[01-12]';

const account = (name: string, shares: number, ...users: string[]): Account => ({
	name,
	shares,
	users: Object.fromEntries(users.map(user => [user, {shares: 1}])),
});

export const demoSite: Site = {
	policy: 'easy',
	interval: 30,
	placement: 'pack',
	hosts: [
		{name: 'node[01-36]', slots: 32, mem: 128 * GB, attributes: {type: 'x86_64', rack: 'a'}},
		{name: 'node[37-72]', slots: 32, mem: 128 * GB, attributes: {type: 'x86_64', rack: 'b'}},
		{name: 'big[1-6]', slots: 48, mem: 1024 * GB, attributes: {type: 'x86_64', rack: 'c'}},
		{name: 'arm[01-10]', slots: 64, mem: 256 * GB, attributes: {type: 'aarch64', rack: 'c'}},
		{name: 'old[01-12]', slots: 16, mem: 48 * GB, attributes: {type: 'x86_64', rack: 'd'}},
		{name: 'gpu[1-6]', slots: 32, mem: 256 * GB, resources: {gpu: 4}, attributes: {type: 'x86_64', rack: 'd'}},
	],
	shared: {matlab: 6},
	queues: [
		{name: 'urgent', priority: 80, hosts: CPU_HOSTS, preempts: ['bulk']},
		{name: 'debug', priority: 60, hosts: 'node[01-72]'},
		{name: 'mpi', priority: 40, hosts: 'node[01-72]'},
		{name: 'bigmem', priority: 30, hosts: 'big[1-6]'},
		{name: 'gpu', priority: 30, hosts: 'gpu[1-6]'},
		{name: 'normal', priority: 30, hosts: CPU_HOSTS},
		{name: 'bulk', priority: 10, hosts: CPU_HOSTS},
	],
	priority: {
		weights: {age: 1000, fairshare: 4000},
		fairshare: 'fair-tree',
		halfLife: 24 * HOUR,
		maxAge: 12 * HOUR,
		period: 5 * MINUTE,
	},
	accounts: [
		account('climate', 30, 'ada', 'gus', 'lena'),
		account('physics', 25, 'bo', 'dara', 'ivo'),
		account('biology', 20, 'chen', 'hana', 'kai'),
		account('chemistry', 20, 'eli', 'jo', 'mo'),
		account('economics', 5, 'fay'),
	],
	limits: [{name: 'jobs-per-user', per: 'user', jobs: 14, queues: ['normal']}],
	maintenance: [{name: 'firmware', from: 6 * HOUR, to: 8 * HOUR, hosts: 'arm[01-04]'}],
};

type Between = readonly [low: number, high: number];

/** One kind of work that one user keeps submitting. */
export interface Habit {
	readonly profile: Partial<JobProfile>;
	/** Submissions made before the replay opens. */
	readonly atOpening: number;
	/** The mean time between submissions at the busiest hour. */
	readonly every: number;
	/** Comes from a script, which keeps no office hours. */
	readonly allNight?: boolean;
	/** One of these is picked: a count, or a range. */
	readonly tasks: readonly (number | Between)[];
	readonly elements?: Between;
	readonly runtime: Between;
	/** The limit that this user always gives; others guess, generously, from the run time. */
	readonly limit?: number;
	/** The command of a small job that follows each submission, once all of it has ended. */
	readonly followUp?: string;
}

const work = (user: string, account: string, queue: string, command: string, request = '') => ({
	user,
	account,
	queue,
	command,
	request,
});

export const demoHabits: readonly Habit[] = [
	{
		profile: {...work('ada', 'climate', 'mpi', './ocean', 'rusage[mem=2G/task] span[ptile=32]'), launch: 'mpi'},
		atOpening: 5,
		every: 80 * MINUTE,
		tasks: [256, 384, 512, 768],
		runtime: [1.5 * HOUR, 7 * HOUR],
	},
	{
		profile: {...work('bo', 'physics', 'mpi', './lattice', 'span[ptile=32] same[rack]'), launch: 'mpi'},
		atOpening: 3,
		every: 50 * MINUTE,
		tasks: [64, 128, 128, 256],
		runtime: [40 * MINUTE, 4 * HOUR],
	},
	{
		profile: work('chen', 'biology', 'bigmem', './assemble', 'rusage[mem=600G] span[hosts=1]'),
		atOpening: 8,
		every: 40 * MINUTE,
		tasks: [16, 24, 32],
		runtime: [HOUR, 6 * HOUR],
	},
	{
		profile: work('dara', 'physics', 'normal', './nbody', 'select[type==aarch64] rusage[mem=1G/task]'),
		atOpening: 5,
		every: 30 * MINUTE,
		tasks: [64, 128, [64, 192]],
		runtime: [HOUR, 5 * HOUR],
	},
	{
		profile: work('eli', 'chemistry', 'normal', './relax', 'select[type==x86_64] rusage[mem=3G/task] span[hosts=1]'),
		atOpening: 10,
		every: 6 * MINUTE,
		tasks: [8, 16, 16, 32],
		runtime: [20 * MINUTE, 6 * HOUR],
		limit: 12 * HOUR,
	},
	{
		profile: work('fay', 'economics', 'normal', 'matlab -batch fit', 'rusage[mem=16G:matlab=1] span[hosts=1]'),
		atOpening: 8,
		every: 15 * MINUTE,
		tasks: [2, 4, 8],
		runtime: [20 * MINUTE, 3 * HOUR],
	},
	{
		profile: work('gus', 'climate', 'normal', './regrid'),
		atOpening: 2,
		every: 30 * MINUTE,
		tasks: [
			[16, 64],
			[32, 128],
		],
		runtime: [15 * MINUTE, 2 * HOUR],
	},
	{
		profile: {...work('hana', 'biology', 'bulk', './align', 'rusage[mem=12G] span[hosts=1]'), throttle: 24},
		followUp: './merge',
		atOpening: 1,
		every: 2 * HOUR,
		tasks: [4, 8],
		elements: [24, 96],
		runtime: [25 * MINUTE, 70 * MINUTE],
	},
	{
		profile: work('ivo', 'physics', 'bulk', './sample', 'rusage[mem=2G/task] span[hosts=1]'),
		atOpening: 1,
		every: 90 * MINUTE,
		allNight: true,
		tasks: [[4, 8], 8],
		elements: [30, 80],
		runtime: [HOUR, 3 * HOUR],
		limit: 8 * HOUR,
	},
	{
		profile: work('jo', 'chemistry', 'debug', './smoke-test'),
		atOpening: 1,
		every: 25 * MINUTE,
		tasks: [1, 2, 4, 32],
		runtime: [MINUTE, 12 * MINUTE],
		limit: 15 * MINUTE,
	},
	{
		// It takes all of a host's slots for one or two of its GPUs, which strands the rest.
		profile: work('kai', 'biology', 'gpu', './fold', 'rusage[mem=64G:gpu=1] span[hosts=1]'),
		atOpening: 2,
		every: 70 * MINUTE,
		tasks: [32],
		runtime: [HOUR, 4 * HOUR],
	},
	{
		profile: work('mo', 'chemistry', 'gpu', './train', 'rusage[mem=48G:gpu=2] span[hosts=1]'),
		atOpening: 10,
		every: 20 * MINUTE,
		tasks: [4, 8],
		runtime: [40 * MINUTE, 4 * HOUR],
	},
	{
		profile: {...work('lena', 'climate', 'urgent', './forecast'), launch: 'mpi'},
		atOpening: 0,
		every: 2 * HOUR,
		allNight: true,
		tasks: [128, 160],
		runtime: [15 * MINUTE, 25 * MINUTE],
		limit: 30 * MINUTE,
	},
];
