import type {ClusterReader} from './entry.js';
import {sacctmgr} from './sacctmgr.js';
import {scontrol} from './scontrol.js';
import {slurmConf} from './slurm-conf.js';

/** The first that recognises a text reads it. Where two disagree, the earlier is believed: it shows the cluster as it ran. */
export const clusterReaders: readonly ClusterReader[] = [scontrol, sacctmgr, slurmConf];

const HEAD_LENGTH = 64 * 1024;

export function clusterReaderFor(text: string): ClusterReader | undefined {
	const head = text.slice(0, HEAD_LENGTH).replace(/^\ufeff/, '');
	return clusterReaders.find(({recognises}) => recognises(head));
}
