import {tableLines} from '../../base/table.js';
import {formatAmount, formatCount} from '../../base/units.js';
import {capQuantity} from '../../explain/cap-text.js';
import {capsInForce} from '../../explain/limit-use.js';
import {accumulates, type Cap, capsOf, isPerHost} from '../../model/caps.js';
import type {Hosts} from '../../model/hosts.js';
import type {Scene} from '../scene.js';

/** Under a cap on each host, hosts with the same use are one holder, the fullest first. */
function usesOf(cap: Cap, hosts: Hosts): [holder: string, used: string][] {
	if (!isPerHost(cap))
		return [
			[
				cap.holder || '-',
				accumulates(cap) ? formatAmount(cap.isRunMinutes ? 'minutes' : cap.resource, cap.used[0]) : '-',
			],
		];
	const alike = new Map<number, number[]>();
	for (const [host, used] of cap.used.entries()) if (!alike.get(used)?.push(host)) alike.set(used, [host]);
	return [...alike]
		.sort(([a], [b]) => b - a)
		.map(([used, members]) => [hosts.formatBriefly(members), formatAmount(cap.resource, used)]);
}

/** Within a limit, the holders that stop the most jobs come first. */
export function limitLines({engine}: Scene): string[] {
	const {site, cluster} = engine.state;
	if (!site.limits?.length) return ['no limits'];
	const caps = [...capsInForce(engine)].sort(
		([a, stopsA], [b, stopsB]) =>
			stopsB - stopsA || Number(a.holder > b.holder) - Number(a.holder < b.holder) || a.index - b.index,
	);
	const rows = site.limits.flatMap(limit => {
		const own = caps.filter(([cap]) => cap.limit === limit);
		if (own.length === 0) return capsOf(limit).map(cap => [limit.name, '-', '-', capQuantity(cap, cap.most), '0']);
		return own.flatMap(([cap, stops]) =>
			usesOf(cap, cluster.resources.hosts).map((use, row) => [
				limit.name,
				...use,
				capQuantity(cap, cap.most),
				row === 0 ? formatCount(stops) : '',
			]),
		);
	});
	return tableLines([['LIMIT', 'HOLDER', 'USE', 'CAP', 'STOPPING'], ...rows]);
}
