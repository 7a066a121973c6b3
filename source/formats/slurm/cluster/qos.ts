import {MAX_TASKS} from '../../../model/job-builder.js';
import type {Qos} from '../../../model/site.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {preemptModeIn} from './partitions.js';

function preemptionOf(facts: Facts, rows: readonly Entry[]): (row: Entry) => Partial<Qos> {
	const {settings} = facts;
	if (!settings.says('PreemptType', /qos/)) return () => ({});
	const modeOf = (row: Entry) => preemptModeIn(row) ?? preemptModeIn(settings);
	const victims = new Set(rows.filter(modeOf).map(({name}) => name));
	return row => {
		const isWithin = [row, settings].some(entry => entry.says('PreemptMode', /within/));
		const preempts = [...new Set([...row.list('Preempt'), ...(isWithin ? [row.name] : [])])].filter(name =>
			victims.has(name),
		);
		const preemptMode = modeOf(row);
		const preemptExemptTime = row.duration('PreemptExemptTime') ?? settings.duration('PreemptExemptTime');
		return {
			...(preempts.length > 0 && {preempts}),
			...(preemptMode && {preemptMode}),
			...(preemptExemptTime && {preemptExemptTime}),
		};
	};
}

export function qosOf(facts: Facts): Qos[] {
	const rows = facts.named('qos');
	const preemption = preemptionOf(facts, rows);
	return rows.map(row => {
		const usageFactor = row.read('UsageFactor', 'a number', text =>
			/^\d{1,12}([.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : undefined,
		);
		return {
			name: row.name,
			priority: Math.min(row.weight('Priority') ?? 0, MAX_TASKS),
			...(usageFactor !== undefined && usageFactor !== 1 && {usageFactor}),
			...preemption(row),
			...(row.says('Flags', /noreserve/) && {noReserve: true}),
		};
	});
}
