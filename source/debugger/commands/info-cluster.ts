import {sum} from '../../base/sum.js';
import {tableLines} from '../../base/table.js';
import {formatAmount, formatCount, plural} from '../../base/units.js';
import {profileOf} from '../../model/jobs.js';
import {HostStatus, type PoolView} from '../../scheduler/index.js';
import {hostOf} from '../arguments.js';
import type {Command} from '../command.js';
import {reportHost, statusName} from '../host-report.js';

const ROWS_SHOWN = 60;

const useText = ({name}: PoolView, total: number, free: number) =>
	total > 0 ? `${formatAmount(name, total - free)}/${formatAmount(name, total)}` : '-';

export const infoHosts: Command = {
	name: 'info hosts',
	usage: '',
	summary: 'What is in use, with hosts that are alike on one line',
	group: 'Look',
	run({engine, console}) {
		const {resources, status} = engine.state.cluster;
		const {hosts, declaredPools} = resources;
		const pools = declaredPools.filter(pool => !pool.shared);
		const alike = new Map<string, {cells: string[]; members: number[]}>();
		for (let host = 0; host < hosts.count; host++) {
			const cells = [statusName(status[host]), ...pools.map(pool => useText(pool, pool.total[host], pool.free[host]))];
			const key = cells.join(' ');
			if (!alike.get(key)?.members.push(host)) alike.set(key, {cells, members: [host]});
		}
		const rows = [...alike.values()].map(({cells, members}) => [
			hosts.formatBriefly(members),
			formatCount(members.length),
			...cells,
		]);
		const closed = status.filter(state => state !== HostStatus.Open).length;
		const totals = [
			'all',
			formatCount(hosts.count),
			closed > 0 ? `${formatCount(closed)} not open` : '',
			...pools.map(pool => useText(pool, sum(pool.total), sum(pool.free))),
		];
		const headings = ['HOSTS', 'COUNT', 'STATUS', ...pools.map(pool => pool.name.toUpperCase())];
		console.print(tableLines([headings, ...rows.slice(0, ROWS_SHOWN), totals]));
		if (rows.length > ROWS_SHOWN) console.print(`${plural(rows.length - ROWS_SHOWN, 'row')} left out`);
		for (const pool of declaredPools)
			if (pool.shared) console.print(`shared ${pool.name} ${useText(pool, pool.total[0], pool.free[0])}`);
	},
};

export const infoHost: Command = {
	name: 'info host',
	usage: 'HOST',
	summary: "A host's resources and jobs",
	group: 'Look',
	run: (debug, rest) => debug.console.print(reportHost(debug.timeline, hostOf(debug, rest))),
};

export const infoQueues: Command = {
	name: 'info queues',
	usage: '',
	summary: 'Each queue with its pending and running jobs',
	group: 'Look',
	run({engine, console}) {
		const {site, jobs, waiting, runs} = engine.state;
		const names = new Set([...site.queues.map(queue => queue.name), ...jobs.profiles.map(profile => profile.queue)]);
		const counts = new Map([...names].map(name => [name, {pending: 0, running: 0, slots: 0}]));
		const countsOf = (job: number) =>
			counts.get(profileOf(jobs, job).queue) as {pending: number; running: number; slots: number};
		for (const [from, to] of waiting.ranges) for (let job = from; job < to; job++) countsOf(job).pending++;
		for (const {job, tasks} of runs) {
			countsOf(job).running++;
			countsOf(job).slots += tasks;
		}
		const rows = [...counts].map(([name, {pending, running, slots}]) => {
			const {priority = 0, hosts = 'all'} = site.queues.find(queue => queue.name === name) ?? {};
			return [name || '-', ...[priority, pending, running, slots].map(formatCount), hosts];
		});
		console.print(tableLines([['QUEUE', 'PRIORITY', 'PENDING', 'RUNNING', 'SLOTS', 'HOSTS'], ...rows]));
	},
};
