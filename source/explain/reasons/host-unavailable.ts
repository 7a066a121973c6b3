import {plural} from '../../base/units.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import type {Window} from '../../model/site.js';
import {briefly} from '../wording.js';
import type {Reason, Setting} from './shared/definition.js';
import {outlookText} from './shared/phrases.js';
import {shortfallText} from './shared/shortfall-text.js';

function unavailableText({reason, needsClosedHosts}: Diagnosis): string {
	const closed = reason.hosts.find(entry => entry.reason === 'CLOSED');
	if (!closed) return '';
	const [hosts, are] = closed.count === 1 ? [closed.host, 'is'] : [plural(closed.count, 'host'), 'are'];
	return needsClosedHosts
		? `It cannot start while ${hosts} ${are} out of service.`
		: `It would fit now if ${hosts} were back in service.`;
}

function windowText({name, from, to, hosts, users, accounts, entry}: Window, {clock}: Setting): string {
	const kind =
		users || accounts
			? `a reservation for ${[...(users ?? []), ...(accounts ?? [])].join(', ')}`
			: entry
				? 'a reservation'
				: 'a maintenance window';
	const rule = entry === 'named' || entry === 'flex' ? ' Only jobs that name it may run in it.' : '';
	return `There is room now, but within its time limit it would run into ${kind}${name ? ` (${name})` : ''} on ${briefly(hosts ?? 'every host')}, from ${clock(from)} to ${clock(to)}.${rule}`;
}

export const hostUnavailable: Reason = {
	nature: 'stuck',
	glyph: '×',
	legend: {
		name: 'hosts unavailable',
		color: '#9c6b4e',
		meaning: 'Hosts that it needed were closed, down or in maintenance.',
	},
	sentences: (diagnosis, setting) =>
		diagnosis.obstacles.windows.length > 0 && !diagnosis.needsClosedHosts
			? [windowText(diagnosis.obstacles.windows[0], setting), outlookText(diagnosis, setting)]
			: [shortfallText(diagnosis), unavailableText(diagnosis)],
};
