export const sum = (amounts: Float64Array): number => amounts.reduce((total, amount) => total + amount, 0);
