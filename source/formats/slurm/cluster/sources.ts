import {InputError} from '../../../base/errors.js';
import {quotedStart, withInput} from '../../../io/open-input.js';
import {wholeText} from '../../../io/text-file.js';
import type {Site} from '../../../model/site.js';
import {slurmJson, yaml} from '../../formats.js';
import {type ClusterText, linesOf} from './entry.js';
import {clusterReaderFor} from './readers.js';
import {readSlurmCluster, type SlurmCluster} from './slurm-cluster.js';

export interface ClusterFiles {
	readonly slurm?: SlurmCluster;
	/** What scenarios give, which goes over what Slurm's files do. */
	readonly settings?: Partial<Site>;
}

function requireScenario(head: string): void {
	const body = head.replace(/^[ \t]*#.*/gm, '');
	if (body.trim() === '' || (yaml.recognises(body) && !slurmJson.recognises(body))) return;
	const kinds = 'slurm.conf, a scenario, or the text of scontrol show or sacctmgr -P show';
	throw new InputError(`--cluster takes ${kinds}; this starts with ${quotedStart(head)}`, {line: 1});
}

export async function readClusterTexts(paths: readonly string[]): Promise<ClusterText[]> {
	const texts: ClusterText[] = [];
	for (const path of paths) {
		await withInput(path, async ({file, head, chunks}) => {
			if (!clusterReaderFor(head)) requireScenario(head);
			texts.push({file, text: await wholeText(chunks, 'a cluster file')});
		});
	}
	return texts;
}

const isOfSlurm = ({text}: ClusterText) => clusterReaderFor(text) !== undefined;

async function settingsIn(scenarios: readonly ClusterText[], isWhole = false): Promise<Partial<Site>> {
	return scenarios.length > 0 ? (await import('../../scenario/read.js')).readClusters(scenarios, isWhole) : {};
}

/** What a file speaks of. An empty listing has only its first line to show that. */
async function topicsOf(source: ClusterText): Promise<string[]> {
	const reader = clusterReaderFor(source.text);
	if (!reader) return Object.keys(await settingsIn([source]));
	const kinds = reader.read(source).map(({kind}): string => kind);
	const [first] = linesOf(source.text.trim());
	return [...new Set(kinds), /^No (\w+)s in the system/.exec(first)?.[1] ?? first];
}

/** Of the files that the same program writes on a topic of the stand-in's, the one with most lines in common. */
async function counterpartOf(standIn: ClusterText, texts: readonly ClusterText[]): Promise<ClusterText | undefined> {
	const [topics, lines] = [await topicsOf(standIn), new Set(linesOf(standIn.text))];
	let best: {source?: ClusterText; likeness: number} = {likeness: -1};
	for (const source of texts) {
		if (clusterReaderFor(source.text) !== clusterReaderFor(standIn.text)) continue;
		if (!(await topicsOf(source)).some(topic => topics.includes(topic))) continue;
		const own = [...new Set(linesOf(source.text))];
		const likeness = own.filter(line => lines.has(line)).length / (own.length + lines.size);
		if (likeness > best.likeness) best = {source, likeness};
	}
	return best.source;
}

/** Each file is told from its content. A stand-in takes the place of the file of its own kind, or joins the rest. */
export async function clusterFilesOf(
	given: readonly ClusterText[],
	standIns: readonly ClusterText[],
	timeZone?: string,
): Promise<ClusterFiles> {
	const texts = [...given];
	for (const standIn of standIns) {
		const remaining = given.filter(text => texts.includes(text));
		const old = await counterpartOf(standIn, remaining);
		texts[old ? texts.indexOf(old) : texts.length] = standIn;
	}
	const [ofSlurm, before] = [texts.filter(isOfSlurm), given.filter(isOfSlurm)];
	const scenarios = texts.filter(text => !isOfSlurm(text));
	if (ofSlurm.length === 0) return {settings: await settingsIn(scenarios, true)};
	const isRevised = standIns.some(isOfSlurm);
	const slurm = readSlurmCluster(ofSlurm, timeZone, isRevised ? before : undefined);
	if (scenarios.length === 0) return {slurm};

	const settings: Record<string, unknown> = {...(await settingsIn(scenarios))};
	if (isRevised) {
		const was: Record<string, unknown> = before.length > 0 ? readSlurmCluster(before, timeZone).site : {};
		const proposed = await settingsIn(standIns.filter(text => !isOfSlurm(text)));
		for (const [key, value] of Object.entries(slurm.site)) {
			if (!(key in settings) || key in proposed || JSON.stringify(value) === JSON.stringify(was[key])) continue;
			if (key in was)
				throw new InputError(
					`the change to ${key} would have no effect, since a scenario given with --cluster sets it`,
				);
			delete settings[key];
		}
	}
	// Partitions and outages are fitted to the hosts, so those must be settled first.
	const {hosts, ...rest}: Partial<Site> = settings;
	return {slurm: hosts ? {...slurm, site: {...slurm.site, hosts}} : slurm, settings: rest};
}
