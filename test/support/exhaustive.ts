// Small sites and requests, and a search of every way to place a request. It shares no code with the scheduler.
import * as fc from 'fast-check';

export const between = (min, max) => fc.noBias(fc.integer({min, max}));
const sometimes = arbitrary => fc.noBias(fc.option(arbitrary, {nil: undefined, freq: 2}));
const oneOf = (...values) => fc.noBias(fc.constantFrom(...values));
const sum = values => values.reduce((total, value) => total + value, 0);

const host = fc.record({slots: between(1, 4), mem: between(2, 8), gpu: between(0, 3), rack: oneOf('x', 'y')});
export const smallSites = fc.record({hosts: fc.array(host, {minLength: 2, maxLength: 4}), licence: between(2, 9)});

const use = (resource, modes) =>
	sometimes(fc.record({resource: oneOf(resource), amount: between(1, 2), per: oneOf(...modes)}));

export const parts = ({hostModes = ['task', 'host', 'job'], sharedModes = ['task', 'job'], spans, rack} = {}) =>
	fc.record({
		span: oneOf(...(spans ?? [undefined, 'balanced', 'pack', 'hosts', 'ptile', 'block'])),
		size: between(1, 3),
		same: oneOf(false, false, true),
		rack: rack ? oneOf(rack) : oneOf(undefined, undefined, 'x', 'y'),
		uses: fc
			.tuple(use('mem', hostModes), use('gpu', hostModes), use('licence', sharedModes))
			.map(uses => uses.filter(Boolean)),
	});

export function partText({span, size, same, rack, uses}) {
	const amounts = uses.map(({resource, amount, per}) => `${resource}=${amount}/${per}`).join(':');
	const sections = [
		rack ? `select[rack==${rack}]` : 'select[slots>0]',
		amounts && `rusage[${amounts}]`,
		span && `span[${['balanced', 'pack'].includes(span) ? span : `${span}=${size}`}]`,
		same && 'same[rack]',
	];
	return sections.filter(Boolean).join(' ');
}

export const compoundText = counted => counted.map(({count, part}) => `${count}*{${partText(part)}}`).join(' + ');

export const scenarioOf = ({hosts, licence}, jobs, settings = {}) => ({
	...settings,
	hosts: hosts.map(({slots, mem, gpu, rack}, index) => ({
		name: `h${index}`,
		slots,
		mem,
		resources: {gpu},
		attributes: {rack},
	})),
	shared: {licence},
	jobs,
});

function* divisions(count, rooms) {
	if (rooms.length === 0 && count === 0) yield [];
	for (let share = 0; rooms.length > 0 && share <= Math.min(count, rooms[0]); share++)
		for (const rest of divisions(count - share, rooms.slice(1))) yield [share, ...rest];
}

function obeysSpan({span, size}, shares) {
	const isEven = Math.max(...shares) - Math.min(...shares) <= 1;
	if (span === 'balanced') return isEven;
	if (span === 'hosts') return isEven && shares.length === size;
	if (span === 'block') return shares.every(share => share % size === 0);
	return span !== 'ptile' || (shares.every(share => share <= size) && shares.filter(share => share < size).length <= 1);
}

/** What is left of a site once a part has `shares` tasks on each host, the first of which is `lead`. */
export function less(site, {uses}, shares, lead) {
	const taken = (resource, index) =>
		sum(
			uses
				.filter(each => each.resource === resource && shares[index] > 0)
				.map(({amount, per}) => amount * {task: shares[index], host: 1, job: Number(index === lead)}[per]),
		);
	return {
		hosts: site.hosts.map(({slots, mem, gpu, rack}, index) => ({
			slots: slots - shares[index],
			mem: mem - taken('mem', index),
			gpu: gpu - taken('gpu', index),
			rack,
		})),
		licence: site.licence - sum(shares.map((_, index) => taken('licence', index))),
	};
}

export const isSound = ({hosts, licence}) =>
	licence >= 0 && hosts.every(({slots, mem, gpu}) => Math.min(slots, mem, gpu) >= 0);

export function obeys(site, part, shares) {
	const racks = new Set(site.hosts.filter((_, index) => shares[index] > 0).map(({rack}) => rack));
	const isSelected = !part.rack || [...racks].every(rack => rack === part.rack);
	return isSelected && (!part.same || racks.size === 1) && obeysSpan(part, shares.filter(Boolean));
}

/** Whether there is any way to place all of these {count, part} at once. */
export function canPlace(site, [first, ...others]) {
	if (!first) return true;
	const {count, part} = first;
	// Spans that fix the shares list the largest first.
	const isLargestFirst = ['balanced', 'hosts', 'ptile'].includes(part.span);
	for (const shares of divisions(
		count,
		site.hosts.map(({slots}) => slots),
	)) {
		if (!obeys(site, part, shares)) continue;
		for (const [lead, share] of shares.entries()) {
			if (share === 0 || (isLargestFirst && share < Math.max(...shares))) continue;
			const left = less(site, part, shares, lead);
			if (isSound(left) && canPlace(left, others)) return true;
		}
	}
	return false;
}

/** A placement of the engine's as each part's {shares, lead}. */
export function sharesByPart({ranges}, hostCount) {
	const byPart = [];
	for (let at = 0; at < ranges.length; at += 4) {
		const [first, hosts, tasks, part] = Array.from({length: 4}, (_, offset) => ranges[at + offset]);
		byPart[part] ??= {shares: Array(hostCount).fill(0), lead: first};
		byPart[part].shares.fill(tasks, first, first + hosts);
	}
	return byPart;
}
