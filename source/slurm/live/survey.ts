import {InputError} from '../../base/errors.js';
import {type Reading, siteOfLog} from '../../formats/reader.js';
import {withSlurmCluster} from '../../formats/slurm/cluster/overlay.js';
import {readSlurmCluster, type SlurmCluster} from '../../formats/slurm/cluster/slurm-cluster.js';
import {JobBuilder} from '../../model/job-builder.js';
import type {JobTable} from '../../model/jobs.js';
import type {Site} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';
import {fitToPolicy} from '../../workload/fit-to-policy.js';
import type {Ask} from './ask.js';
import {unixNow} from './period.js';
import {columnsOf, type Period, type QueryName} from './queries.js';
import {parseRows, type Row} from './rows.js';
import {ACCOUNTING_LAG, Sightings} from './sightings.js';
import {withEarlierUsage} from './usage.js';

/** What is lost when a part that Slurm need not answer fails. */
const lacks = {
	sacct: 'Of the jobs that have ended, only those that the controller still remembers are here',
	sacctmgr: 'Accounts, QOS, their limits and past outages may be missing',
	topology: 'Nodes are chosen without regard to switches',
	sshare: 'Fair share starts from no usage',
};
type Optional = keyof typeof lacks;

/** What describes the cluster, and every how many looks each is asked for again. */
const clusterQueries: readonly {name: QueryName; every: number; optional?: Optional}[] = [
	{name: 'config', every: 20},
	{name: 'partitions', every: 20},
	{name: 'nodes', every: 4},
	{name: 'reservations', every: 4},
	{name: 'topology', every: 20, optional: 'topology'},
	{name: 'associations', every: 20, optional: 'sacctmgr'},
	{name: 'qos', every: 20, optional: 'sacctmgr'},
	{name: 'outages', every: 4, optional: 'sacctmgr'},
	{name: 'pastReservations', every: 4, optional: 'sacctmgr'},
	{name: 'shares', every: Infinity, optional: 'sshare'},
];

/** So that a branch can start the jobs that pend: each runs for its limit, and a hold stays on. */
function withAssumedRuns(jobs: JobTable): JobTable {
	const builder = JobBuilder.from(jobs);
	for (let job = 0; job < jobs.count; job++) {
		if (!jobs.neverRan[job]) continue;
		const profile = jobs.profiles[jobs.profile[job]];
		builder.columns.runtime[job] = jobs.limit[job];
		if (/held/i.test(profile.loggedReason) && jobs.begin[job] === 0 && !jobs.cancelledAt[job])
			builder.columns.profile[job] = builder.profile({...profile, hold: true});
	}
	return builder.table();
}

/** All that the local Slurm has said, from some time on. */
export class Survey {
	/** What is missing since an optional command failed when it was last run, as sentences. */
	private readonly gapsByProgram = new Map<Optional, string>();
	private readonly sightings = new Sightings();
	private readonly texts = new Map<QueryName, string>();
	private cluster?: SlurmCluster;
	private historyQuery: 'history' | 'oldHistory' = 'history';
	private historyFrom: number;
	private looks = 0;
	private present = 0;
	/** When `sshare` was asked. */
	private sharesAt = 0;

	constructor(
		private readonly ask: Ask,
		private readonly from: number,
		private readonly timeZone: string,
	) {
		this.historyFrom = from;
	}

	get hasLooked(): boolean {
		return this.present > 0;
	}

	get gaps(): string[] {
		return [...this.gapsByProgram.values()];
	}

	/** Asks for what is new, one command at a time. With `isAfresh`, for the whole of the cluster's description too. */
	async look({isAfresh = false, until = Infinity} = {}): Promise<void> {
		const whole = {from: this.from, to: Math.min(unixNow() + 1, until)};
		const queue = parseRows(await this.ask('queue', whole), columnsOf.queue);
		// The controller's clock may be ahead of this machine's.
		const present = Math.max(unixNow(), Sightings.latestIn(queue), this.present);
		if (isAfresh) this.looks = 0;
		await this.lookAtCluster(whole, until === Infinity);
		this.sightings.note(queue, await this.history(Math.min(present, until)), present);
		this.present = present;
		this.looks++;
	}

	/** The cluster, and the jobs that waited or ran by `until`. */
	workload(until = Infinity): Workload {
		const cluster = this.cluster as SlurmCluster;
		const {from, timeZone} = this;
		const to = Math.min(until, this.present);
		const reading =
			this.sightings.log({from, to}, cluster.site)?.finish({cluster: cluster.site, timeZone}) ?? this.idle();
		const opens = Math.max(from, reading.jobs.submit[0] ?? from);
		const name = /^ClusterName\s*=\s*(\S+)/m.exec(this.texts.get('config') ?? '')?.[1] ?? 'slurm';
		const site: Site = {...reading.site, policy: 'recorded'};
		const window = opens < to ? {from: opens, to} : undefined;
		const laid = withSlurmCluster({...reading, name, site, window, notes: [...reading.notes, ...this.gaps]}, cluster);
		const begins = reading.jobs.submit[0] ?? to;
		return {...laid, site: withEarlierUsage(laid.site, this.sightings.rowsIn({from, to}), begins, this.sharesAt)};
	}

	/** The same, ending at the present. */
	live(): Workload {
		const workload = this.workload();
		const live = {present: this.present, reasons: new Map(this.sightings.reasons)};
		return workload.jobs.count > 0
			? {...fitToPolicy({...workload, jobs: withAssumedRuns(workload.jobs)}), live}
			: {...workload, live};
	}

	private idle(): Reading {
		return {
			site: siteOfLog(true, []),
			jobs: new JobBuilder().table(),
			changes: [],
			calendar: {epoch: 0, timeZone: this.timeZone},
			skipped: {},
			adjusted: {},
			notes: [],
		};
	}

	private async lookAtCluster(period: Period, reachesPresent: boolean): Promise<void> {
		const due = clusterQueries.filter(({every}) => this.looks % every === 0);
		if (due.length === 0) return;
		for (const [optional, queries] of Map.groupBy(due, query => query.optional)) {
			const fetch = async () => {
				for (const {name} of queries) this.texts.set(name, await this.ask(name, period));
				if (optional === 'sshare') this.sharesAt = unixNow();
			};
			if (!optional) await fetch();
			else if (this.bearsOnCluster(optional, reachesPresent)) await this.optionally(optional, fetch);
		}
		const texts = [...this.texts].map(([name, text]) => ({file: `Slurm's ${name}`, text}));
		this.cluster = readSlurmCluster(texts);
	}

	private bearsOnCluster(part: Optional, reachesPresent: boolean): boolean {
		const config = this.texts.get('config') ?? '';
		if (part === 'topology') return /^TopologyPlugin\s*=.*tree/m.test(config);
		// Today's usage tells nothing of a past period without the jobs since then.
		return part !== 'sshare' || (reachesPresent && /^PriorityWeightFairShare\s*=\s*[1-9]/im.test(config));
	}

	/** Until sacct answers, the time that it is asked about keeps growing, so nothing is lost. */
	private async history(to: number): Promise<Row[]> {
		let rows: Row[] = [];
		await this.optionally('sacct', async () => {
			const period = {from: this.historyFrom, to};
			const text = await this.ask(this.historyQuery, period).catch(error => {
				if (!/Invalid field/.test(error.message)) throw error;
				this.historyQuery = 'oldHistory';
				return this.ask(this.historyQuery, period);
			});
			rows = parseRows(text, columnsOf[this.historyQuery]);
			this.historyFrom = Math.max(this.from, to - ACCOUNTING_LAG);
		});
		return rows;
	}

	private async optionally(program: Optional, fetch: () => Promise<void>): Promise<void> {
		try {
			await fetch();
			this.gapsByProgram.delete(program);
		} catch (error) {
			if (!(error instanceof InputError)) throw error;
			this.gapsByProgram.set(program, `${lacks[program]}: ${error.message}`);
		}
	}
}
