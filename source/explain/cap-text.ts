import {formatDuration, plural} from '../base/units.js';
import type {Cap, Excess} from '../model/caps.js';
import {quantity, userInProse} from './wording.js';

const unitOfMinutes: Record<string, string> = {slots: 'slot', hosts: 'host', mem: 'MB'};

/** `6 slots`, `2 jobs`, `4h`, `600 slot-minutes`. */
export function capQuantity({resource, isRunMinutes}: Pick<Cap, 'resource' | 'isRunMinutes'>, amount: number): string {
	if (isRunMinutes) return plural(amount, `${unitOfMinutes[resource] ?? resource}-minute`);
	if (resource === 'billing') return plural(amount, 'billing unit');
	if (resource === 'time') return amount === Infinity ? 'no time limit' : formatDuration(amount);
	return resource === 'jobs' || resource === 'hosts'
		? plural(amount, resource.slice(0, -1))
		: quantity(resource, amount);
}

function holderText({limit, holder}: Cap): string {
	if (limit.per === 'user') return holder ? userInProse(holder) : 'its user';
	return limit.per === 'cluster' ? 'the cluster' : holder.startsWith('each') ? holder : `${limit.per} ${holder}`;
}

/** Names the limit, its use and its cap. */
export function excessText({cap, asked, used}: Excess): string {
	const {limit, most, resource} = cap;
	if (resource === 'time')
		return `Limit "${limit.name}" allows a time limit of ${formatDuration(most)}, and it has ${asked === Infinity ? 'none' : formatDuration(asked)}.`;
	const allows = `Limit "${limit.name}" allows ${holderText(cap)} ${capQuantity(cap, most)}`;
	return used > 0
		? `${allows}; with ${capQuantity(cap, used)} in use, there is no room for ${capQuantity(cap, asked)} more.`
		: `${allows}, and it needs ${capQuantity(cap, asked)}.`;
}
