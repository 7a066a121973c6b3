import {dice} from './dice.js';

function shapeOptions({cpus, count}, {pick, between}) {
	const nodes = between(2, Math.max(2, Math.min(3, count)));
	const one = [['-n1'], [`-c${between(2, 4)}`], ['-N1', `-n${between(2, cpus)}`], [`-n${between(2, cpus)}`]];
	const several = [
		[`-n${between(cpus, 2 * cpus)}`],
		[`-n${between(2, 4)}`, `-c${between(2, 3)}`],
		[`-N${nodes}`],
		[`-N${nodes}`, `-n${between(nodes, cpus + 2)}`],
		[`-N${nodes}`, `--ntasks-per-node=${pick(1, 2, cpus / 2, cpus)}`],
		[`-N${nodes - 1}-${nodes + 1}`, ...pick([], [`-n${between(4, cpus + 4)}`], ['--ntasks-per-node=2'])],
		[`-n${pick(4, 6)}`, '--ntasks-per-node=2'],
	];
	return pick(...one, ...one, ...(count > 1 ? several : []));
}

function randomJob(index, {partitions}, rolls) {
	const {pick, chance, between, some} = rolls;
	const partition = pick(partitions[0], ...partitions);
	const kind = pick(partition.kinds[0], ...partition.kinds);
	const names = new Set([partition, ...some(0.15, pick(...partitions))].map(({name}) => name));
	const node = `${kind.prefix}${between(1, kind.count)}`;
	const gpus = between(1, 2);
	const options = [
		`-p${[...names]}`,
		`-t${pick(1, 1, 2, 2, 3, 5)}`,
		...shapeOptions(kind, rolls),
		...some(0.4, pick(`--mem=${pick(1, 2, 4, 5)}G`, `--mem-per-cpu=${pick(500, 1500, 3000)}`)),
		...some(kind.gpus ? 0.8 : 0, pick(`--gres=gpu:${gpus}`, `--gres=gpu:a100:${gpus}`, `--gpus-per-node=${gpus}`)),
		...some(0.15, pick(`-w${node}`, `-x${node}`, `-Ck${kind.prefix}`)),
		...some(0.35, `-q${pick('low', 'low', 'high', 'capped', 'capped')}`),
		...some(0.07, `-Lsolver:${between(1, 3)}`, '--exclusive', `--nice=${pick(50, 500)}`),
		...some(0.05, `--array=1-${between(3, 5)}${pick('', '%1', '%2')}`),
	];
	const after = index > 5 && chance(0.07) ? {kind: pick('afterok', 'afterany'), job: index - between(1, 5)} : undefined;
	return {user: pick('u1', 'u2', 'u3'), options, after, seconds: between(5, 40)};
}

/** Seeded jobs for a site. Slurm refuses a few, which no node can hold. `after.job` is an index in the list. */
export function randomJobs(seed, site, count) {
	const rolls = dice(`jobs ${seed}`);
	return Array.from({length: count}, (_, index) => randomJob(index, site, rolls));
}
