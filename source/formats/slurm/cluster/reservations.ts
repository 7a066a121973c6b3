import {InputError} from '../../../base/errors.js';
import {compressHostList} from '../../../base/hostlist.js';
import {quoted} from '../../../base/text.js';
import {plural} from '../../../base/units.js';
import type {Window} from '../../../model/site.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import type {Nodes} from './nodes.js';
import {tresOf} from './resources.js';

const WITH_NODES = 'sacctmgr -P show reservation start=DATE format=Name,TRES,TimeStart,TimeEnd,NodeName,Flags';

/** Those who may use a reservation; a name after a minus is one who may not. */
function admitted(facts: Facts, reservation: Entry, key: string): string[] {
	const names = reservation.list(key);
	if (names.some(name => name.startsWith('-')))
		facts.unmodelled.add('reservations that shut out named users or accounts');
	return names.filter(name => !name.startsWith('-'));
}

/** Undefined where no job may run, as in maintenance that has no users. sacctmgr does not say whose a reservation is. */
function entryOf(reservation: Entry): Window['entry'] {
	const hasUsers = ['Users', 'Accounts', 'Groups'].some(key => reservation.text(key));
	if (reservation.says('Flags', /maint/) && !hasUsers) return undefined;
	if (reservation.says('Flags', /magnetic|promiscuous/)) return 'magnetic';
	return reservation.says('Flags', /flex/) ? 'flex' : 'named';
}

/** In Unix time. sacctmgr has a row for each stretch of a reservation, and by default no nodes: scontrol has those. */
export function windowsOf(facts: Facts, nodes: Nodes, totalSlots: number): Window[] {
	const byName = new Map(facts.named('reservation').map(entry => [entry.name, entry]));
	const startOf = (entry: Entry) => entry.time(entry.field('StartTime') ? 'StartTime' : 'TimeStart', facts.timeZone);
	const counts = new Map<string, number>();
	const unplaced = new Set<string>();
	const stretches = facts.named('reservation', entry => `${entry.name} ${startOf(entry)}`);
	const windows = stretches.flatMap((own): Window[] => {
		const {name} = own;
		const from = startOf(own);
		const to = own.time(own.field('EndTime') ? 'EndTime' : 'TimeEnd', facts.timeZone);
		if (from === undefined || to === undefined)
			throw new InputError(`reservation ${quoted(name)} needs a start and an end`, own.place);
		if (to <= from) return [];
		const entry = (byName.get(name) as Entry).with(own);
		const isWhole = totalSlots > 0 && (tresOf(entry, 'TRES').slots ?? 0) >= totalSlots;
		const hosts = isWhole ? undefined : nodes.listed(entry);
		if (hosts?.length === 0) {
			unplaced.add(name);
			return [];
		}
		if (entry.says('Flags', /daily|weekly|hourly|weekday|weekend/)) facts.unmodelled.add('repeats of reservations');
		if (entry.field('CoreIDs')) facts.unmodelled.add('reservations of part of a node');
		const [users, accounts] = ['Users', 'Accounts'].map(key => admitted(facts, entry, key));
		const nth = (counts.get(name) ?? 0) + 1;
		counts.set(name, nth);
		const access = entryOf(entry);
		const window = {
			name: nth > 1 ? `${name} (${nth})` : name,
			from,
			to,
			...(hosts && {hosts: compressHostList(hosts)}),
			...(access && {entry: access}),
		};
		return [{...window, ...(users.length > 0 && {users}), ...(accounts.length > 0 && {accounts})}];
	});
	if (unplaced.size > 0) {
		const which = `${plural(unplaced.size, 'reservation')} (${unplaced.size > 1 ? 'such as ' : ''}${quoted([...unplaced][0])})`;
		facts.notes.push(`Left out ${which} whose nodes no file names: "${WITH_NODES}" does.`);
	}
	return windows;
}
