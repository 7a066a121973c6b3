// The sites of `sites.ts` as the files that a user would write.
import {dump as stringify} from 'js-yaml';

function requestText({select, order, usage, span, same}) {
	const amounts = usage.map(({resource, amount, per}) => `${resource}=${amount}${per ? `/${per}` : ''}`);
	if (usage[0]?.duration) amounts.push(`duration=${usage[0].duration}s`);
	const sections = {
		select: select && (select.type ? `type==${select.type}` : `mem>${select.memAbove}`),
		order: order && `${order.leastFirst ? '-' : ''}${order.resource}`,
		rusage: amounts.join(':'),
		span: span && (span.size ? `${span.kind}=${span.size}` : span.kind),
		same,
	};
	const given = Object.entries(sections).filter(([, text]) => text);
	return given.map(([name, text]) => `${name}[${text}]`).join(' ') || undefined;
}

function dependsText({operator, conditions}) {
	const spelled = ({kind, id, isPaired, isNegated}) => `${isNegated ? '!' : ''}${kind}(${id}${isPaired ? '[*]' : ''})`;
	return conditions.map(spelled).join(` ${operator} `);
}

function groupsOf(all) {
	return [...new Set(all.map(host => host.group))].map(group => {
		const hosts = all.filter(host => host.group === group);
		const [{name, slots, mem, gpu, type, rack, weight}] = hosts;
		return {
			name: `${name[0]}[1-${hosts.length}]`,
			slots,
			mem,
			weight,
			resources: gpu && {gpu},
			attributes: {type, rack},
		};
	});
}

const picked = (from, ...keys) => Object.fromEntries(keys.map(key => [key, from[key]]));

export function scenarioText(site) {
	const growth = site.added ? [{at: site.added.at, add: groupsOf(site.added.hosts)[0]}] : [];
	const scenario = {
		policy: site.policy,
		scheduler: site.scheduler,
		reservations: site.reservations,
		interval: site.interval,
		placement: site.placement,
		hosts: groupsOf(site.hosts),
		...picked(site, 'guarantee', 'priority', 'order', 'backfillOrder', 'accounts', 'qos', 'limits', 'maintenance'),
		shared: site.shared,
		queues: site.queues.map(queue => ({...queue, hosts: queue.hosts?.join(',')})),
		jobs: site.jobs.map(job => ({
			id: job.id,
			submit: job.submit,
			runtime: job.runtime,
			limit: job.limit,
			queue: job.queue,
			priority: job.priority || undefined,
			array: job.elements && `1-${job.elements}${job.throttle ? `%${job.throttle}` : ''}`,
			tasks: job.min === job.max ? job.min : `${job.min}..${job.max}`,
			request: (!job.hosts && job.request) || requestText(job),
			...picked(
				job,
				'user',
				'account',
				'qos',
				'hold',
				'begin',
				'exit',
				'exclusive',
				'reservation',
				'noRequeue',
				'exclusiveUser',
				'queues',
				'nice',
				'requiredHosts',
				'together',
			),
			hosts: job.hosts && `${job.hosts.min}..${job.hosts.max}`,
			depends: job.depends && dependsText(job.depends),
		})),
		events: [...growth, ...site.events.map(({at, action, target}) => ({at, [action]: target}))],
	};
	const oneLine = value => stringify(value, {flowLevel: 0, lineWidth: -1, noRefs: true});
	const lines = Object.entries(scenario).map(([key, value]) => {
		if (Array.isArray(value) && value.length > 0)
			return `${key}:\n${value.map(item => `  - ${oneLine(item)}`).join('')}`;
		return value === undefined ? '' : `${key}: ${oneLine(value)}`;
	});
	return lines.join('');
}

export function swfText({hosts, jobs}, waits = []) {
	const rows = jobs.map(
		({id, submit, runtime, min, limit}, index) =>
			`${id} ${submit} ${waits[index] ?? -1} ${runtime} ${min} -1 -1 ${min} ${limit} -1 1 1 1 -1 1 -1 -1 -1`,
	);
	return [`; MaxNodes: ${hosts.length}`, `; MaxProcs: ${hosts.length * hosts[0].slots}`, ...rows, ''].join('\n');
}
