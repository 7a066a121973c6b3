import {existsSync, rmSync, statSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {serialize} from 'node:v8';
import {InputError} from '../../base/errors.js';
import {plural} from '../../base/units.js';
import {writeFile} from '../../io/output-file.js';
import {elementFile} from '../entry-files.js';
import {fingerprint, programFingerprint} from '../fingerprint.js';
import {type Point, pointName} from '../points.js';
import {makeFolder, type Results} from '../results.js';
import type {Sweep} from '../sweep.js';
import {type Element, elementsNamed, isOver, largestArray, submit, USUAL_ARRAY_SIZE} from './client.js';
import {batchScript, dealt, INPUT_FILE, JOB_PREFIX, MANIFEST_FILE, type Manifest, manifestsIn} from './manifest.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const MOST_SILENCES = 20;
/** A shared file system may show a file some time after another host wrote it. */
const LATE_FILE_MS = 60_000;

interface JobArray {
	readonly job: string;
	readonly name: string;
	readonly manifest: Manifest;
}

/** By this the job is found again, even if the program was stopped before sbatch answered. */
const jobName = (folder: string, elements: Manifest['elements']) =>
	JOB_PREFIX + fingerprint([resolve(folder), elements]);

/** The script that would run these points. It can be seen where there is no Slurm too. */
export async function scriptFor(points: readonly Point[], folder: string): Promise<string> {
	const elements = dealt(points, await largestArray().catch(() => USUAL_ARRAY_SIZE));
	return batchScript(jobName(folder, elements), elements.length);
}

/** A sweep's missing points, run as a job array. */
export class ArraySweep {
	private readonly arrays: JobArray[] = [];
	/** As last seen, by `JOB_INDEX`. */
	private readonly states = new Map<string, string>();

	constructor(
		private readonly sweep: Sweep,
		private readonly results: Results,
		private readonly say: (line: string) => void,
	) {}

	get jobs(): string[] {
		return this.arrays.map(({job}) => job);
	}

	/** Submits the missing points that no array in the queue is going to run. */
	async start(options: readonly string[]): Promise<void> {
		const manifests = manifestsIn(this.results.folder);
		const queued = (await elementsNamed([...manifests.keys()])).filter(element => !isOver(element));
		this.sweep.gather();
		const unclaimed = new Map(this.sweep.missing.map(point => [fingerprint(point), point]));
		for (const {job, name, index} of queued) {
			const manifest = manifests.get(name) as Manifest;
			const claimed = manifest.elements[index]?.filter(point => unclaimed.delete(fingerprint(point))) ?? [];
			if (claimed.length === 0 || this.jobs.includes(job)) continue;
			this.arrays.push({job, name, manifest});
			this.say(`Job ${job} is already in the queue for this sweep.`);
		}
		if (unclaimed.size === 0) return;

		const elements = dealt([...unclaimed.values()], await largestArray());
		const manifest: Manifest = {program: programFingerprint(), study: this.results.study, elements};
		const name = jobName(this.results.folder, elements);
		const folder = resolve(this.results.folder, name);
		const script = join(folder, 'batch.sh');
		rmSync(folder, {recursive: true, force: true});
		// The input names users and their jobs, and the folder is on a file system that others use.
		makeFolder(folder, 0o700);
		writeFile(join(folder, INPUT_FILE), [serialize(this.sweep.study)]);
		writeFile(join(folder, MANIFEST_FILE), [JSON.stringify(manifest)]);
		writeFile(script, [batchScript(name, elements.length)]);
		const job = await submit(script, options, [process.execPath, fileURLToPath(elementFile), folder]);
		this.arrays.push({job, name, manifest});
		this.say(`Submitted job ${job}: ${plural(unclaimed.size, 'point')} in ${plural(elements.length, 'element')}.`);
	}

	/** Gathers results until all are in, or none can come. Slurm is asked less often as time goes on. */
	async wait(progressed: () => void): Promise<void> {
		let silences = 0;
		let lastQueued = Date.now();
		for (let pause = FIRST_PAUSE_MS; this.sweep.missing.length > 0; pause = Math.min(1.3 * pause, LONGEST_PAUSE_MS)) {
			progressed();
			await sleep(pause);
			let isQueued = true;
			try {
				isQueued = (await this.look()).some(element => !isOver(element));
				silences = 0;
			} catch (error) {
				if (!(error instanceof InputError)) throw error;
				if (++silences === MOST_SILENCES) throw new InputError(`${error.problem}; the same command gathers later`);
				if (silences === 1) this.say(`${error.problem}; still waiting.`);
			}
			this.sweep.gather();
			if (isQueued) lastQueued = Date.now();
			else if (!this.lacking().some(({state}) => state === 'COMPLETED') || Date.now() > lastQueued + LATE_FILE_MS)
				return;
		}
	}

	/** A line for each element that left a point without a result. */
	failures(): string[] {
		return this.lacking().map(({id, state = 'left the queue', points, log}) => {
			const more = points.length > 1 ? ` and ${points.length - 1} more` : '';
			const hasLog = existsSync(log) && statSync(log).size > 0;
			return `${id} ${state}, with no result for ${pointName(points[0])}${more}${hasLog ? `; see ${log}` : ''}`;
		});
	}

	private async look(): Promise<Element[]> {
		const all = await elementsNamed(this.arrays.map(({name}) => name));
		const ours = all.filter(({job}) => this.jobs.includes(job));
		for (const [id, state] of this.states) if (!isOver({state})) this.states.delete(id);
		for (const {job, index, state} of ours) this.states.set(`${job}_${index}`, state);
		return ours;
	}

	private lacking() {
		const missing = new Set(this.sweep.missing.map(fingerprint));
		// A point that was submitted again is the concern of the later array.
		const elements = this.arrays.toReversed().flatMap(({job, name, manifest}) =>
			manifest.elements.map((points, index) => ({
				id: `${job}_${index}`,
				state: this.states.get(`${job}_${index}`),
				points: points.filter(point => missing.delete(fingerprint(point))),
				log: join(this.results.folder, name, `${index}.log`),
			})),
		);
		return elements.filter(({points}) => points.length > 0);
	}
}
