import {HostState} from '../../source/debugger/views/host-state.js';

/** A frame of a cluster made of `[name, hosts, slots]` groups, half full. */
export function sampleHosts(groups = [['node[1-6]', 6, 8]]) {
	const ranges = [];
	const slots = [];
	for (const [name, count, size] of groups) {
		ranges.push({name, from: slots.length, to: slots.length + count});
		for (let host = 0; host < count; host++) slots.push(size);
	}
	const used = slots.map((size, host) => [size, 0, size / 2][host % 3]);
	const sum = values => values.reduce((a, b) => a + b, 0);
	return {
		totals: [
			{name: 'slots', used: sum(used), total: sum(slots)},
			{name: 'mem', used: 1024, total: 4096},
		],
		groups: ranges,
		slots: Int32Array.from(slots),
		used: Int32Array.from(used),
		states: Uint8Array.from(used, (busy, host) => (host === 4 ? HostState.Closed : Math.sign(busy))),
		names: slots.length > 500 ? [] : slots.map((_, host) => `node${host + 1}`),
		running: 4,
		utilization: [0, 0.3, 0.9, 1, 0.5],
		queueLength: [0, 0, 12, 40, 7],
	};
}

export function sampleFrame({name = 'ada', hosts = sampleHosts()} = {}) {
	const waiting = {user: name, queue: name, tasks: '2..5', limit: '1h', waited: '3h 10m', reason: 'NO_RESOURCE slots'};
	return {
		status: {
			name,
			policy: 'easy',
			time: 'day 3 09:12:40',
			round: 18_204,
			progress: 0.41,
			complete: false,
			changes: 0,
			events: 0,
		},
		playback: {mode: 'paused', speed: 3600},
		hosts: {...hosts, groups: hosts.groups.map(group => ({...group, name: `${name}-${group.name}`}))},
		pending: {
			scope: 'pending',
			headline: ['NO_RESOURCE', ` holds 8 of 9, all ${name}'s`],
			table: {
				rows: [
					{...waiting, job: '7[5-12]'},
					{...waiting, job: name, reason: 'RESERVED'},
				],
			},
			first: 0,
			total: 2,
			selected: 0,
			jobs: 9,
		},
		rounds: {
			rows: [
				{rounds: '18139', round: 18_139, line: [['JOB_PUSH', 'event'], [` ${name}`]], repeats: 1},
				{
					rounds: '18140–18204',
					round: 18_140,
					line: [['dispatch 0', 'routine'], ['  '], ['pend', 'pend'], [' 7[5-12] 9[1-6] 10 11 12 13']],
					repeats: 65,
				},
			],
			below: 0,
		},
		job: {
			id: '7[5]',
			state: 'PEND',
			reason: 'NO_RESOURCE',
			sentence: 'Needs 2 slots on one host; the best has 1.',
			hosts: ['6 hosts: 6 short of slots.'],
			wait: {
				cause: [],
				summary: 'Waits 2h in all: NO_RESOURCE 50%, RESERVED 50%',
				bar: ['NO_RESOURCE', 'RESERVED'],
				nowAt: 0.99,
				stretches: [
					{from: 0, began: '00:00', lasted: '1h', reason: 'NO_RESOURCE', inTheWay: `behind 6 (${name})`},
					{from: 3600, began: '01:00', lasted: '1h', reason: 'RESERVED', inTheWay: ''},
				],
				unlisted: 0,
				overtaking: 'No later job overtook it.',
				suggestions: ['A time limit of 30m: starts at once.', `Queue ${name}: starts at 01:00.`],
			},
			facts: [
				['user', name],
				['tasks', '2..5'],
			],
			trace: Array.from({length: 60}, (_, index) => [`  plan ${index + 1} ${name}`]),
		},
	};
}
