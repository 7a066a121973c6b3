import {parseDuration, parseSize} from '../../base/units.js';
import {areInRange, type IndexRun, parseIndexRuns} from '../../model/index-runs.js';
import type {JobRecord, Memory, Needs} from '../accounting/job-record.js';

/** Slurm sets this bit of a size in MB to say that it is for each CPU. */
const PER_CPU = 2 ** 31;

/** Whether Slurm means "nothing" by this text. */
export function isBlank(text: string): boolean {
	return /^(?:|none|none assigned|unknown|n\/a|\(null\))$/i.test(text);
}

/** `1-9:2,12%3`: an array's indices and its throttle. */
export function parseIndices(text: string): {indices: IndexRun[]; throttle?: number} | undefined {
	const [, list, throttle] = /^([\d,:-]+)(?:%(\d{1,9}))?$/.exec(text) ?? [];
	const indices = list ? parseIndexRuns(list) : undefined;
	return indices && areInRange(indices) ? {indices, throttle: throttle ? Number(throttle) : undefined} : undefined;
}

/** `12`, `13_4`, `27_[5,7,9%1]` or `123+0`. `step` for `12.batch`; undefined for what is no id. */
export function parseJobId(text: string): Pick<JobRecord, 'id' | 'indices' | 'throttle'> | 'step' | undefined {
	const match = /^(\d{1,15})(?:(\+\d{1,9})|_(\d{1,9})|_\[([^\]]*)\])?(\.[\w+.-]+)?$/.exec(text);
	if (!match) return undefined;
	const [, number, component, index, range, step] = match;
	if (step) return 'step';
	const id = component ? number + component : Number(number);
	if (range === undefined) return {id, indices: index ? Number(index) : undefined};
	const array = parseIndices(range);
	return array && {id, ...array};
}

/** A date and time as seconds, taken as UTC; undefined if there is no such moment. */
export function wallSeconds(year: number, month: number, day: number, hour: number, minute: number, second: number) {
	const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
	const days = month === 2 ? (isLeap ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
	const isDate = year >= 1970 && month >= 1 && month <= 12 && day >= 1 && day <= days;
	if (!(isDate && hour < 24 && minute < 60 && second < 61)) return undefined;
	// Years that begin in March, so that the leap day comes last.
	const years = month > 2 ? year : year - 1;
	const leapDays = (years >> 2) - Math.floor(years / 100) + Math.floor(years / 400);
	const sinceMarch = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day;
	return (years * 365 + leapDays + sinceMarch - 719_469) * 86_400 + hour * 3600 + minute * 60 + second;
}

/** `2025-01-06T09:00:00` as seconds, taken as UTC: `Zone.toUnix` makes a Unix time of it. Undefined for `Unknown`. */
export function parseWallTime(text: string): number | undefined {
	const match = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T -](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?$/i.exec(text);
	if (!match) return undefined;
	const [year, month, day, hour, minute, second] = match.slice(1).map(digits => Number(digits ?? 0));
	return wallSeconds(year, month, day, hour, minute, second);
}

/** Seconds from `D-HH:MM:SS`, `MM:SS` or bare minutes; `Infinity` for `UNLIMITED`; undefined for `Partition_Limit`. */
export function parseSlurmDuration(text: string): number | undefined {
	if (/^(?:unlimited|infinite)$/i.test(text)) return Number.POSITIVE_INFINITY;
	return parseDuration(/^\d+$/.test(text) ? `${text}m` : text.replace(/(:\d\d)\.\d+$/, '$1'));
}

const stateWords: Record<NonNullable<JobRecord['state']>, string> = {
	DONE: 'COMPLETED CD COMPLETING CG STAGE_OUT',
	FAILED: 'FAILED F OUT_OF_MEMORY OOM BOOT_FAIL BF NODE_FAIL NF SPECIAL_EXIT SE LAUNCH_FAILED',
	TIMEOUT: 'TIMEOUT TO DEADLINE DL',
	CANCELLED: 'CANCELLED CA PREEMPTED PR REVOKED RV',
	PEND: 'PENDING PD REQUEUE_HOLD RH REQUEUE_FED RF RESV_DEL_HOLD RD',
	RUN: 'RUNNING R SUSPENDED S CONFIGURING CF STOPPED ST SIGNALING SI',
	REQUEUED: 'REQUEUED RQ',
	RESIZED: 'RESIZING RS',
};
const states = Object.entries(stateWords).flatMap(([state, words]) =>
	words.split(' ').map(word => [word, state as JobRecord['state']] as const),
);

/** `COMPLETED`, `CANCELLED by 2001`, `CD`, or `OUT_OF_ME+` as a narrow column cuts it. */
export function parseState(text: string): JobRecord['state'] {
	const [, word = '', cut] = /^([A-Z_]+)(\+)?/.exec(text.toUpperCase()) ?? [];
	return states.find(([known]) => known === word || (cut && known.startsWith(word)))?.[1];
}

/** A count, which Slurm may shorten: `2K` is 2,048. */
export function parseCount(text: string): number | undefined {
	const [, digits, unit] = /^(\d+(?:\.\d+)?)([KMG])?$/i.exec(text) ?? [];
	return digits ? Math.round(Number(digits) * 1024 ** (unit ? 'KMG'.indexOf(unit.toUpperCase()) + 1 : 0)) : undefined;
}

/** A name that a request can hold. */
export function resourceName(text: string): string {
	const name = text.replace(/[^A-Za-z0-9_]/g, '_');
	return /^(?:\d|(?:slots|mem|duration|hname|__proto__)$)/.test(name) ? `_${name}` : name;
}

/** Counts by resource. A typed GPU is both `gpu` and `gpu_TYPE`. */
function addGres(counts: Map<string, number>, kind: string, type: string | undefined, count: number): void {
	for (const name of type ? [kind, `${kind}_${type}`] : [kind])
		counts.set(resourceName(name), (counts.get(resourceName(name)) ?? 0) + count);
}

/** `gpu:2`, `gpu:a100:4(S:0-1),mps:100`, `gres/gpu=2` or `gres:gpu`, as counts by resource. */
export function parseGres(text: string): Record<string, number> {
	const counts = new Map<string, number>();
	for (const item of isBlank(text) ? [] : text.replace(/\([^()]*\)/g, '').split(',')) {
		const [kind, ...rest] = item
			.trim()
			.replace(/^gres[:/]/, '')
			.split(/[:=]/)
			.filter(word => word !== 'no_consume');
		const count = parseCount(rest.at(-1) ?? '');
		if (kind) addGres(counts, kind, rest.length > (count === undefined ? 0 : 1) ? rest[0] : undefined, count ?? 1);
	}
	return Object.fromEntries(counts);
}

/** `matlab:2,ansys@server`, as counts by resource. */
export function parseLicences(text: string): Record<string, number> {
	const items = isBlank(text) ? [] : text.split(/[,;]/).filter(Boolean);
	return Object.fromEntries(
		items
			.map(item => item.trim().split(/[:*=]/))
			.map(([name, count = '']) => [resourceName(name), parseCount(count) ?? 1]),
	);
}

/** Amounts for the whole job. */
export interface Tres extends Pick<Needs, 'gres' | 'licences'> {
	readonly cpus?: number;
	readonly nodes?: number;
	readonly megabytes?: number;
}

/** `cpu=8,mem=16G,node=1,gres/gpu=2,gres/gpu:a100=2,license/matlab=1`. */
export function parseTres(text: string): Tres {
	const tres: {-readonly [Key in keyof Tres]: Tres[Key]} = {};
	const typed = new Map<string, number>();
	for (const item of text.split(',')) {
		const [key, value = ''] = item.trim().split('=');
		const count = parseCount(value);
		if (key === 'mem') tres.megabytes = parseSize(value);
		else if (key === 'cpu') tres.cpus = count;
		else if (key === 'node') tres.nodes = count;
		else if (!count) continue;
		else if (key.startsWith('license/')) tres.licences = {...tres.licences, [resourceName(key.slice(8))]: count};
		// Slurm keeps the GPUs' measured memory and load under names of the same form.
		else if (/^gres\/(?!gpumem$|gpuutil$)./.test(key)) {
			const [kind, type] = key.slice(5).split(':');
			if (type) addGres(typed, kind, type, count);
			else tres.gres = {...tres.gres, [resourceName(kind)]: count};
		}
	}
	if (typed.size > 0) tres.gres = {...Object.fromEntries(typed), ...tres.gres};
	return tres;
}

/** What a job's total memory stands for: if it grew with the CPUs or the nodes given, it was asked for each. */
export function memoryFromTotal(megabytes: number | undefined, asked?: Tres, given?: Tres): Memory | undefined {
	if (!megabytes) return undefined;
	const each = megabytes / (asked?.cpus ?? 0);
	const isForEach = each === (given?.megabytes ?? 0) / (given?.cpus ?? 0);
	if (isForEach) return {megabytes: each, per: 'task'};
	const perHost = megabytes / (asked?.nodes ?? 0);
	const isForEachHost = given?.nodes !== asked?.nodes && perHost === (given?.megabytes ?? 0) / (given?.nodes ?? 0);
	return isForEachHost ? {megabytes: perHost, per: 'host'} : {megabytes, per: 'job'};
}

/** `2Gc` for each CPU, `2Gn` for each node, `8G` in all. 0 MB for each node means all of its memory. */
export function parseReqMem(text: string): Memory | undefined {
	const [, size = '', suffix] = /^([\d.]+[KMGTP]?)([cn])?\??$/i.exec(text) ?? [];
	const megabytes = parseSize(size);
	if (megabytes === undefined) return undefined;
	if (megabytes >= PER_CPU) return {megabytes: megabytes % PER_CPU, per: 'task'};
	return {megabytes, per: suffix ? (suffix.toLowerCase() === 'c' ? 'task' : 'host') : 'job'};
}

/**
 * `intel&(ib|opa)` as the inside of a `select[]`; undefined for none. Where counts share the hosts out among features,
 * as in `[a*2&b*4]`, any of those features will do.
 */
export function parseConstraints(text: string): string | undefined {
	if (isBlank(text)) return undefined;
	const and = text.includes('*') ? ' || ' : ' && ';
	const spelling: Record<string, string> = {'&': and, ',': and, '|': ' || ', '[': '(', ']': ')', '(': '(', ')': ')'};
	return text
		.replace(/\*\d+|[\s"']/g, '')
		.replace(/([&|])\1/g, '$1')
		.replace(/[&,|[\]()]|[^&,|[\]()]+/g, word => (Object.hasOwn(spelling, word) ? spelling[word] : resourceName(word)));
}
