import {formatAmount, formatCount, plural} from '../../../base/units.js';
import type {Diagnosis, Shortfall} from '../../../model/diagnosis.js';
import {quantity} from '../../wording.js';

const areFree = (count: number) =>
	count === 0 ? 'none is free' : `${formatCount(count)} ${count === 1 ? 'is' : 'are'} free`;

const shapes = {same: 'not on hosts that its same[] lets it mix', span: 'not in the shape that its span[] asks for'};

/** What follows "Needs". `ever`: the amounts are those of the empty cluster. */
function needText(
	{resource, scope, asked, available, each = 0, per, shape, isNarrowed}: Shortfall,
	ever: boolean,
): string {
	const wanted = quantity(resource, asked);
	const amount = available === 0 ? 'none' : formatAmount(resource, available);
	const butShape = shape ? `, but ${shapes[shape]}` : '';
	switch (scope) {
		case 'select':
			return 'a host that passes its select[]; its queue has none';
		case 'parts':
			return `${plural(asked, 'slot')} in several parts; each part fits alone, but not all at once`;
		case 'shared':
			return `${wanted}; ${ever ? `the cluster has ${amount}` : areFree(available)}`;
		case 'host': {
			const which = !isNarrowed ? '' : resource === 'slots' ? ' it can use' : ' that suits it otherwise';
			if (available === 0) return `${wanted} on one host; no host${which} has any${ever ? '' : ' free'}`;
			return `${wanted} on one host; the ${ever ? 'largest' : 'best'} host${which} has ${amount}${ever ? '' : ' free'}`;
		}
		case 'hosts':
			return `${plural(asked, 'host')} with ${plural(each, ever ? 'slot' : 'free slot')} each; ${available === 0 ? 'none has' : `only ${plural(available, 'has', 'have')}`} that`;
		case 'tasks': {
			const where = {task: 'for each task', host: 'on each host', job: 'on its first host'}[per ?? 'host'];
			const fitting = available === 0 ? 'none fits' : `${shape ? '' : 'only '}${plural(available, 'fits', 'fit')}`;
			return `room for ${plural(asked, 'task')}, with ${quantity(resource, each)} ${where}; ${fitting} ${ever ? 'on the empty cluster' : 'now'}${butShape}`;
		}
		case 'slots': {
			const supply = ever
				? `${isNarrowed ? 'the hosts it can use have' : 'the cluster has'} ${amount}`
				: `${areFree(available)}${isNarrowed ? ' on the hosts it can use' : ''}`;
			return `${wanted}; ${supply}${butShape}`;
		}
	}
}

export function shortfallText({shortfall, alternative, part, reason}: Diagnosis): string {
	if (!shortfall) return '';
	const subject = part > 0 ? `Part ${part} needs` : 'Needs';
	const need = needText(shortfall, reason.main === 'NEVER_FITS');
	if (alternative === 0) return `${subject} ${need}.`;
	return `No alternative fits. Alternative ${alternative}${part > 0 ? `, part ${part},` : ''} needs ${need}.`;
}
