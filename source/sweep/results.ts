import {accessSync, constants, mkdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import type {Summary} from '../analysis/summary.js';
import {printableJson} from '../base/text.js';
import {fileError} from '../io/file-errors.js';
import {writeFile} from '../io/output-file.js';
import {fingerprint} from './fingerprint.js';
import type {Point} from './points.js';
import {rowOf} from './study.js';

export function makeFolder(folder: string, mode?: number): void {
	try {
		mkdirSync(folder, {recursive: true, mode});
		accessSync(folder, constants.W_OK);
	} catch (error) {
		throw fileError(error, 'write', folder);
	}
}

/** Undefined if the file is not there or not whole. */
export function readJson<Content>(path: string): Content | undefined {
	try {
		return JSON.parse(readFileSync(path, 'utf8'));
	} catch (error) {
		if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
		throw fileError(error, 'read', path);
	}
}

/** The results of one study: a file for each point, in a folder that is named by the study's fingerprint. */
export class Results {
	readonly folder: string;
	readonly study: string;

	constructor(out: string, study: string) {
		this.folder = join(out, study);
		this.study = study;
	}

	/** A file that is damaged, or was copied in from elsewhere, counts as missing. */
	read(point: Point): Summary | undefined {
		const name = this.nameOf(point);
		const saved = readJson<Summary & {settings: unknown; check: string}>(join(this.folder, `${name}.json`));
		if (!saved) return undefined;
		const {settings, check, ...summary} = saved;
		return check === fingerprint([name, summary]) ? summary : undefined;
	}

	write(point: Point, summary: Summary): void {
		const name = this.nameOf(point);
		const saved = {...rowOf(point, summary), check: fingerprint([name, JSON.parse(JSON.stringify(summary))])};
		writeFile(join(this.folder, `${name}.json`), [`${printableJson(JSON.stringify(saved, undefined, 2))}\n`]);
	}

	private nameOf(point: Point): string {
		return fingerprint([this.study, point]);
	}
}
