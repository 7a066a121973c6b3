import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import type {Point} from '../points.js';
import {readJson} from '../results.js';

/** What one job array is to do. It lies in a folder that has the job's name, inside the study's. */
export interface Manifest {
	readonly program: string;
	readonly study: string;
	/** By array index. */
	readonly elements: readonly (readonly Point[])[];
}

export const JOB_PREFIX = 'xce-sim-';
export const MANIFEST_FILE = 'plan.json';
export const INPUT_FILE = 'input.bin';

/** Deals the points out, so that neighbours, which take about as long, go to different elements. */
export function dealt(points: readonly Point[], mostElements: number): Point[][] {
	const elements = Array.from({length: Math.min(points.length, mostElements)}, (): Point[] => []);
	for (const [index, point] of points.entries()) elements[index % elements.length].push(point);
	return elements;
}

/** The manifests that were made for a study, by job name. */
export function manifestsIn(folder: string): Map<string, Manifest> {
	const names = existsSync(folder) ? readdirSync(folder).filter(name => name.startsWith(JOB_PREFIX)) : [];
	return new Map(
		names.flatMap(name => {
			const manifest = readJson<Manifest>(join(folder, name, MANIFEST_FILE));
			return manifest ? [[name, manifest] as const] : [];
		}),
	);
}

/** It holds nothing that a user wrote. Slurm expands `%` in the paths of logs, so the script opens its own. */
export function batchScript(name: string, elements: number): string {
	return `#!/bin/sh
#SBATCH --job-name=${name}
#SBATCH --array=0-${elements - 1}
#SBATCH --ntasks=1
#SBATCH --output=/dev/null
# Arguments: Node, the program, and the folder whose ${MANIFEST_FILE} lists each element's points.
exec "$1" "$2" "$3" "$SLURM_ARRAY_TASK_ID" >"$3/$SLURM_ARRAY_TASK_ID.log" 2>&1
`;
}
