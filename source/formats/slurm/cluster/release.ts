import type {Facts} from './facts.js';

/** A setting, the values of it that later releases dropped, and the last release whose files have it. Oldest first. */
const lastReleases: readonly (readonly [key: string, value: RegExp, release: string])[] = [
	['CryptoType', /openssl/, '18.08'],
	['FastSchedule', /./, '19.05'],
	['CryptoType', /./, '20.02'],
	['CheckpointType', /./, '20.02'],
	['SelectType', /cons_res/, '23.02'],
];

const releaseIn = (text = '') => /^\d\d\.\d\d/.exec(text)?.[0];

/** The release that the files show, else the latest that they could be for. Undefined for the newest. */
export function releaseOf(facts: Facts): string | undefined {
	const {settings} = facts;
	// Nodes may lag behind the controller, and never lead it.
	const ofNodes = new Set(facts.all('node').flatMap(node => releaseIn(node.text('Version')) ?? []));
	return (
		releaseIn(settings.text('SLURM_VERSION')) ??
		[...ofNodes].sort().at(-1) ??
		lastReleases.find(([key, value]) => settings.says(key, value))?.[2]
	);
}

/** Whether what the settings leave out has the default that it had before this release. */
export function hasDefaultsBefore(facts: Facts, release: number): boolean {
	return facts.hasSettings && Number(releaseOf(facts)) < release;
}
