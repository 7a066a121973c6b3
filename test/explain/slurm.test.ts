import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {Engine, Next} from '../../source/engine/engine.js';
import {Phase} from '../../source/engine/state.js';
import {inspectTurn} from '../../source/explain/turn.js';
import {jobName} from '../../source/model/job-ids.js';
import {forEvery, seeded} from '../support/fuzz.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {everyFeature} from '../support/sites.js';
import {slurmSitesWith} from '../support/slurm-sites.js';

const {load} = scenarioDriver();
const MOST_ROUNDS = 60;

function checkReason({reason, reservation, ahead}, isPending) {
	if (reason.main === 'RESERVED') expect(isPending(reservation.job)).toBe(true);
	if (reason.main === 'PRIORITY' || reason.main === 'OTHER_PART') expect(ahead).not.toEqual([]);
}

/** Returns the reasons that it met. */
function checkTurns(workload) {
	const untraced = reasonsByRound(workload);
	const engine = new Engine(workload);
	const met = new Set();
	for (let next = engine.peek(); next !== Next.End && engine.round < MOST_ROUNDS; next = engine.peek()) {
		const turns = next === Next.Round ? Array.from(workload.jobs.id, (_, job) => inspectTurn(engine, job)) : [];
		engine.perform(next);
		for (const [job, turn] of turns.entries()) {
			if (!turn) continue;
			const reason = untraced[engine.round - 1].reasons[jobName(workload.jobs, job)];
			expect(turn.trace.join('\n')).toContain(`outcome: ${reason ? `PEND  ${reason}` : 'DISPATCH'}`);
			if (!reason) continue;
			met.add(reason);
			expect(turn.sentence).toMatch(/^[A-Z](?!.*(undefined|NaN|Infinity| -\d)).*[.?]$/);
			checkReason(turn.diagnosis, other => engine.state.phases[other] === Phase.Pending);
			if (reason !== 'NEXT_PASS') continue;
			// Unless something happens first, the next round is the pass that it names.
			const due = Math.min(...Object.values(turn.diagnosis.nextPasses));
			expect(due, turn.trace[0][0]).toBeLessThan(Infinity);
			expect(engine.state.control.nextDue(engine.now)).toBe(due);
			expect(untraced[engine.round].time).toBeLessThanOrEqual(Math.max(due, engine.now));
		}
	}
	expect(Object.values(untraced.at(-1).reasons)).not.toContain('NEXT_PASS');
	return met;
}

test("under Slurm's scheduler, a trace ends as the round does, and each reason names its cause", {
	timeout: 300_000,
}, async () => {
	const met = new Set();
	await forEvery(
		fc.noBias(slurmSitesWith(everyFeature)),
		async site => {
			for (const reason of checkTurns(await load(scenarioText(site)))) met.add(reason);
		},
		{...seeded(Number(process.env.XCE_SIM_RUNS ?? 40)), endOnFailure: true},
		site => `on:\n${scenarioText(site)}`,
	);
	expect(['RESERVED', 'PRIORITY', 'NEXT_PASS', 'OTHER_PART'].filter(reason => !met.has(reason))).toEqual([]);
});
