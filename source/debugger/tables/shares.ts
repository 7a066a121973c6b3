import {formatTimeNear} from '../../base/clock.js';
import {tableLines} from '../../base/table.js';
import {formatCount, formatDuration, formatShare} from '../../base/units.js';
import {formatScore} from '../../explain/priority.js';
import type {ShareNode} from '../../scheduler/index.js';
import type {Scene} from '../scene.js';

/** The rows of all that is below an account, highest level first. */
function rowsBelow(account: ShareNode, indent?: string): string[][] {
	const children = account.children.toSorted((a, b) => b.level - a.level || 0);
	return children.flatMap((node, place) => {
		const {name, index, shares, fraction, usage, level, factor, sharesParent, through} = node;
		const [twig, stem] = place === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
		const row = [
			`${indent === undefined ? '' : indent + twig}${through && `${through}/`}${name || '(no user)'}`,
			sharesParent ? 'parent' : formatScore(shares),
			sharesParent ? '' : formatShare(fraction),
			formatCount(Math.round(usage)),
			formatShare(usage === 0 ? 0 : usage / account.usage),
			formatScore(level),
			index < 0 ? '' : factor.toFixed(6),
		];
		return [row, ...rowsBelow(node, indent === undefined ? '' : indent + stem)];
	});
}

export function shareLines({engine}: Scene): string[] {
	const {shares, recomputedAt} = engine.state.scheduler.order;
	if (!shares) return ['no shares: the site has neither accounts nor priority'];
	const {fairshare, halfLife, dampening = 1} = shares.settings;
	const {queues, qos = []} = engine.state.site;
	const isBilled = queues.some(({billing}) => billing) || qos.some(({usageFactor = 1}) => usageFactor !== 1);
	const method = fairshare === 'classic' && dampening !== 1 ? `classic, dampened by ${dampening}` : fairshare;
	const decay = halfLife === 0 ? 'no decay' : `half-life ${formatDuration(halfLife)}`;
	const asOf =
		recomputedAt === -Infinity ? 'the beginning' : formatTimeNear(recomputedAt, engine.now, engine.workload.calendar);
	return [
		...tableLines([
			['ACCOUNT OR USER', 'SHARES', 'SHARE', 'USAGE', 'USED', 'LEVEL', 'FACTOR'],
			...rowsBelow(shares.root),
		]),
		`${method}, ${decay}, as of ${asOf}; usage is in ${isBilled ? 'billing' : 'slot'}-seconds, and percentages are among siblings`,
	];
}
