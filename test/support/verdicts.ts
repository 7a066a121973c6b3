import {Engine, Next} from '../../source/engine/engine.js';
import {ReasonTracker} from '../../source/engine/reason-tracker.js';

const startText = ({job, ranges, tasks}, withHosts) => `${job} starts ${tasks}${withHosts ? ` on ${ranges}` : ''}`;

function verdictText({kind, reason, by, excess, shortfall, reservation, placement, victims}) {
	if (kind === 'starts') return `starts on ${placement.ranges} over ${victims.map(({job}) => job)}`;
	if (kind === 'delays' && !reservation) throw new Error('a job is said to delay a reservation, but none is named');
	const limit = excess && [excess.cap.limit.name, excess.cap.holder, excess.asked, excess.used];
	const reserved = reservation && [reservation.job, reservation.from, reservation.placement?.ranges];
	return JSON.stringify([kind, reason, by, limit, shortfall, reserved]);
}

/**
 * A line for everything that each round does, by round. With `watched`, also the whole verdicts on those jobs, and with
 * `tracks` the reasons of all that change. A round of the interval that is passed over as idle has no lines.
 */
export function roundsOf(workload, {watched = [], tracks = false, withHosts = true} = {}) {
	const engine = new Engine(workload, withHosts);
	const rounds = new Map();
	const tracker = new ReasonTracker(engine);
	let verdicts = [];
	if (tracks) engine.observe(tracker);
	for (const job of watched) {
		const turn = verdict => verdicts.push(`${job}: ${verdictText(verdict)}`);
		engine.observe({watcher: {job, wantsCause: () => true, turn}});
	}
	engine.observe({
		round(starts, evictions) {
			const rows = tracker.changed.flatMap(([from, to]) => Array.from({length: to - from}, (_, at) => from + at));
			rounds.set(engine.round, {
				moves: [
					...starts.map(run => startText(run, withHosts)),
					...evictions.map(({run, mode}) => `${run.job} ${mode}`),
				],
				reasons: rows.map(job => `${job} ${tracker.reasonOf(job)}`),
				verdicts: verdicts.sort(),
			});
			verdicts = [];
		},
	});
	for (let next = engine.peek(); next !== Next.End; next = engine.peek()) engine.perform(next);
	return {rounds, count: engine.round};
}

/** The first way in which a replay differs from the plain one, in these parts of its rounds; undefined if none. */
export function differenceOf(plain, other, parts) {
	for (const [round, expected] of plain.rounds) {
		const got = other.rounds.get(round);
		for (const part of parts) {
			if (!got && part === 'verdicts') continue;
			const lines = got?.[part] ?? [];
			const at = [...expected[part], undefined].findIndex((line, index) => line !== lines[index]);
			if (at >= 0) return `round ${round}, ${part}: plainly ${expected[part][at]}, but ${lines[at]}`;
		}
	}
	return plain.count === other.count ? undefined : `plainly ${plain.count} rounds, but ${other.count}`;
}
