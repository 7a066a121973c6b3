/** One user's slot-seconds in one account. It changes only when their slots do, so no result depends on who looked when. */
export interface Meter {
	/** As of `since`. */
	readonly usage: number;
	readonly since: number;
	/** In use from then on. */
	readonly slots: number;
	/** As of the last recomputation before `since`. */
	readonly counted: number;
}

/** The usage at a later time. Each slot-second decays from the moment at which it was used. */
export function usageAt({usage, since, slots}: Meter, time: number, halfLife: number): number {
	if (halfLife === 0) return usage + slots * (time - since);
	if (usage === 0 && slots === 0) return 0;
	const meanLife = halfLife / Math.LN2;
	const exponent = (since - time) / meanLife;
	return usage * Math.exp(exponent) - (slots === 0 ? 0 : slots * meanLife * Math.expm1(exponent));
}
