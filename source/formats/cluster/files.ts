import {InputError} from '../../model/errors.js';
import type {Site} from '../../model/site.js';
import {quotedStart, withInput} from '../open-input.js';
import {slurmJson} from '../slurm/json.js';
import {wholeText} from '../text-file.js';
import {yaml} from '../yaml.js';
import type {ClusterText} from './entry.js';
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

/** Reads what `--cluster` names. Each file is told from its content. */
export async function readClusterFiles(paths: readonly string[], timeZone?: string): Promise<ClusterFiles> {
	const [ofSlurm, scenarios]: ClusterText[][] = [[], []];
	for (const path of paths) {
		await withInput(path, async ({file, head, chunks}) => {
			const isOfSlurm = clusterReaderFor(head) !== undefined;
			if (!isOfSlurm) requireScenario(head);
			(isOfSlurm ? ofSlurm : scenarios).push({file, text: await wholeText(chunks, 'a cluster file')});
		});
	}
	const slurm = ofSlurm.length > 0 ? readSlurmCluster(ofSlurm, timeZone) : undefined;
	if (scenarios.length === 0) return {slurm};
	const {readClusters} = await import('../scenario/read.js');
	const settings = readClusters(scenarios, !slurm);
	if (!slurm) return {settings};
	// Partitions and outages are fitted to the hosts, so those must be settled first.
	const {hosts, ...rest} = settings;
	return {slurm: hosts ? {...slurm, site: {...slurm.site, hosts}} : slurm, settings: rest};
}
