import {formatTime} from '../../base/clock.js';
import {formatAmount, formatDuration, plural} from '../../base/units.js';
import type {MainReason} from '../../model/reason.js';
import {partsIn, type ReasonDetail, type RecordedDecision, type RecordedPart} from '../../model/recording.js';
import type {Workload} from '../../model/workload.js';

export interface Mismatch {
	readonly kind: RecordedDecision['kind'];
	readonly round: number;
	readonly time: number;
	readonly job: string;
	readonly recorded: string;
	readonly computed: string;
	readonly trace: readonly string[];
}

/** What `verify --json` prints. */
export interface Verification {
	readonly rounds: number;
	readonly decisions: number;
	readonly mismatches: number;
	readonly byKind: Readonly<Record<Mismatch['kind'], number>>;
	/** Under `--strict`: how many could be compared by their main reason only. */
	readonly pendsWithoutDetail?: number;
	readonly first?: Mismatch;
}

export function partsText(parts: readonly RecordedPart[], queue?: string): string {
	const texts = parts.map(({hosts, takes = []}) => {
		const amounts = takes.map(
			({resource, amount, per, duration}) =>
				`  ${resource}=${formatAmount(resource, amount)}/${per}${duration ? ` for ${formatDuration(duration)}` : ''}`,
		);
		return hosts + amounts.join('');
	});
	return `DISPATCH ${texts.join(' + ')}${queue ? ` in ${queue}` : ''}`;
}

export function pendText(main: MainReason | undefined, detail?: ReasonDetail): string {
	if (!main) return 'no decision';
	const hosts = detail?.hosts.map(({host, reason}) => `${host}: ${reason}`) ?? [];
	const resources = detail?.resources.map(({resource, host, reason}) => `${host ?? 'shared'} ${resource}: ${reason}`);
	return [`PEND ${main}`, ...hosts, ...(resources ?? [])].join('  ');
}

export function decisionText(decision: RecordedDecision): string {
	if (decision.kind === 'DISPATCH') return partsText(partsIn(decision), decision.queue);
	return decision.kind === 'PEND' ? pendText(decision.reason) : `PREEMPT ${decision.victims.join(' ')}`;
}

export function verificationLines({name, site, calendar}: Workload, verification: Verification): string[] {
	const {first, mismatches, pendsWithoutDetail} = verification;
	const lines = [
		`${name} · ${site.policy} · ${plural(verification.decisions, 'decision')} in ${plural(verification.rounds, 'round')}`,
	];
	if (first) {
		lines.push(
			`first mismatch: round ${first.round} · ${formatTime(first.time, calendar)} · job ${first.job}`,
			`  recorded  ${first.recorded}`,
			`  computed  ${first.computed}`,
			...first.trace,
			...Object.entries(verification.byKind).map(([kind, count]) => `${kind.padEnd(10)}${count}`),
		);
	}
	if (pendsWithoutDetail) {
		const pends = plural(pendsWithoutDetail, 'PEND');
		lines.push(`${pends} had only a main reason to compare; run --record --strict records every reason whole`);
	}
	return [...lines, `${mismatches} ${mismatches === 1 ? 'mismatch' : 'mismatches'}`];
}
