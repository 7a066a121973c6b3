import {createHash} from 'node:crypto';

/** Choices that a seed repeats. They use nothing of the product's, so that a seed names the same run in every release. */
export function dice(seed) {
	let rolls = 0;
	const roll = () => createHash('sha256').update(`${seed} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
	const chance = probability => roll() < probability;
	const between = (low, high) => low + Math.floor(roll() * (high - low + 1));
	return {
		chance,
		between,
		pick: (...choices) => choices[between(0, choices.length - 1)],
		some: (probability, ...choices) => choices.filter(() => chance(probability)),
	};
}
