// Generated SWF logs of about the size and load of the public ones, for when those are not at hand.
import {readFileSync} from 'node:fs';
import {transformSync} from 'esbuild';

const {code} = transformSync(readFileSync('source/base/random.ts', 'utf8'), {loader: 'ts'});
export const {Random} = await import(`data:text/javascript,${encodeURIComponent(code)}`);

/** `load` is the work submitted as a share of the machine; `burst` the most like jobs that a user submits at once. */
export function generateLog({jobs, slots, hosts, widest, load, burst}) {
	const random = new Random(jobs);
	const rows = [`; MaxNodes: ${hosts}`, `; MaxProcs: ${slots}`];
	let submit = 0;
	let work = 0;
	let bursts = 0;
	for (let id = 1; id <= jobs;) {
		const tasks = random.logUniform(1, random.chance(0.1) ? widest : Math.sqrt(widest) * 3);
		const typical = random.logUniform(10, 86_400);
		const limit = 900 * Math.ceil((typical * random.logUniform(1, 8)) / 900);
		const user = random.integer(1, 200);
		const count = Math.min(random.logUniform(1, burst), jobs - id + 1);
		for (const last = id + count; id < last; id++) {
			const runtime = random.integer(Math.ceil(typical / 2), typical);
			rows.push(`${id} ${submit} -1 ${runtime} ${tasks} -1 -1 ${tasks} ${limit} -1 1 ${user} 1 -1 1 -1 -1 -1`);
			work += tasks * runtime;
		}
		submit += Math.round(random.exponential(work / ++bursts / (slots * load)));
	}
	return `${rows.join('\n')}\n`;
}

/** Small jobs are backfilled first, so at a load of 1 the queue would shorten. */
const OVERLOAD = 1.7;

/** A log whose queue stays at 50,000 jobs or more, hardly any two of them alike in size and limit. */
export function generateLongQueue() {
	const random = new Random(1);
	const [slots, atFirst, later] = [4096, 55_000, 300_000];
	const rows = [`; MaxProcs: ${slots}`];
	let work = 0;
	for (let id = 1; id <= atFirst + later; id++) {
		const tasks = random.integer(8, 256);
		const limit = random.integer(3600, 86_400);
		const runtime = random.integer(Math.ceil(limit / 2), limit);
		if (id > atFirst) work += tasks * runtime;
		const [submit, user] = [Math.floor(work / slots / OVERLOAD), random.integer(1, 300)];
		rows.push(`${id} ${submit} -1 ${runtime} ${tasks} -1 -1 ${tasks} ${limit} -1 1 ${user} 1 -1 1 -1 -1 -1`);
	}
	return `${rows.join('\n')}\n`;
}
