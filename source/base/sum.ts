export const sum = (amounts: Iterable<number>): number =>
	Iterator.from(amounts).reduce((total, amount) => total + amount, 0);
