import type {Multifactor} from '../../../model/site.js';
import type {Periods} from './periods.js';

/** Usage, and how much of it the running jobs added in the period just ended. Only Slurm's rules tell that part. */
export interface Reading {
	readonly usage: number;
	readonly latest: number;
}

/** One user's billing-seconds in one account. It changes only when their rate does, so no result depends on who looked when. */
export interface Meter extends Reading {
	/** The time of its own reading. */
	readonly since: number;
	/** What a second costs from then on. */
	readonly rate: number;
	/** As of the last recomputation before `since`. */
	readonly counted: Reading;
}

/** How usage grows and decays. */
export interface Accrual {
	/** Equal for those that work alike. */
	readonly key: string;
	readingAt(meter: Meter, time: number): Reading;
	afterStart(meter: Meter, rate: number, now: number): Reading & {since: number};
	afterEnd(meter: Meter, rate: number, now: number, start: number): Reading & {since: number};
}

/** Each second of use decays from the moment at which it was used. */
function continuous(halfLife: number): Omit<Accrual, 'key'> {
	const usageAt = ({usage, since, rate}: Meter, time: number) => {
		if (halfLife === 0) return usage + rate * (time - since);
		if (usage === 0 && rate === 0) return 0;
		const meanLife = halfLife / Math.LN2;
		const exponent = (since - time) / meanLife;
		return usage * Math.exp(exponent) - (rate === 0 ? 0 : rate * meanLife * Math.expm1(exponent));
	};
	const upTo = (meter: Meter, _: number, now: number) => ({
		usage: usageAt(meter, Math.max(now, meter.since)),
		latest: 0,
		since: now,
	});
	return {readingAt: (meter, time) => ({usage: usageAt(meter, time), latest: 0}), afterStart: upTo, afterEnd: upTo};
}

/**
 * Slurm charges a job at its end, and at each period after decaying all that went before. Each piece is decayed by its
 * own length. A meter is kept as it will stand at the end of the period, if nothing more happens.
 */
function periodic(halfLife: number, periods: Periods): Omit<Accrual, 'key'> {
	const period = periods.length;
	// biome-ignore lint/suspicious/noApproximativeNumericConstant: Slurm rounds it so.
	const logDecay = halfLife === 0 ? 0 : Math.log1p(-Math.min(0.693 / halfLife, 1 - Number.EPSILON));
	const decay = (seconds: number) => Math.exp(seconds * logDecay);
	const piece = (seconds: number) => seconds * decay(seconds);
	const wholePiece = piece(period);
	const readingAt = (meter: Meter, time: number): Reading => {
		const {usage, since, rate} = meter;
		if (time === since || (usage === 0 && rate === 0)) return meter;
		const span = time - since;
		const pieces = logDecay === 0 ? span / period : Math.expm1(span * logDecay) / Math.expm1(period * logDecay);
		return {usage: Math.max(0, usage * decay(span) + rate * wholePiece * pieces), latest: rate * wholePiece};
	};
	const adding = (meter: Meter, since: number, running: number, ended: number) => {
		const {usage, latest} = readingAt(meter, Math.max(since, meter.since));
		return {usage: Math.max(0, usage + running + ended), latest: Math.max(0, latest + running), since};
	};
	return {
		readingAt,
		afterStart: (meter, rate, now) => adding(meter, periods.endAt(now), rate * piece(periods.endAt(now) - now), 0),
		afterEnd(meter, rate, now, start) {
			const end = periods.endAt(now);
			const from = Math.max(start, end - period);
			return adding(meter, end, -rate * piece(end - from), rate * piece(now - from) * decay(period));
		},
	};
}

export const accrualUnder = ({halfLife, rules}: Multifactor, periods: Periods): Accrual => ({
	key: [halfLife, rules, periods.length, periods.phase].join(),
	...(rules === 'slurm' ? periodic(halfLife, periods) : continuous(halfLife)),
});
