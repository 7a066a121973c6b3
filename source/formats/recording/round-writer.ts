import {ByteWriter, phraseOf} from '../../io/byte-writer.js';
import type {JobRange} from '../../model/events.js';
import type {Hosts} from '../../model/hosts.js';
import {JobLabels} from '../../model/job-labels.js';
import type {JobTable} from '../../model/jobs.js';
import type {Placement} from '../../model/placement.js';
import {spellHosts} from '../../model/placement-text.js';
import type {MainReason} from '../../model/reason.js';
import {type DecisionSink, isPlain, partsOf, type ReasonDetail, type RoundMoment} from '../../model/recording.js';

/** What the writer reads of a replay under way. */
export interface Present {
	readonly round: number;
	readonly moment: RoundMoment;
	readonly state: {readonly jobs: JobTable};
}

const [ROUND, AT, NTH, DECISIONS] = ['{"round":', ',"at":', ',"nth":', ',"decisions":['].map(phraseOf);
const [DISPATCH, HOSTS] = ['{"kind":"DISPATCH","job":"', '","hosts":"'].map(phraseOf);
const [PEND, NEXT_JOB, REASON] = ['{"kind":"PEND","jobs":["', '","', '"],"reason":"'].map(phraseOf);
const [COMMA, DECISION_END, ROUND_END] = [',', '"}', ']}\n'].map(phraseOf);

/** Writes one line for each round that has decisions. */
export class RoundWriter implements DecisionSink {
	readonly out = new ByteWriter();
	private labels: JobLabels;
	private isOpen = false;

	constructor(private readonly present: Present) {
		this.labels = JobLabels.of(present.state.jobs);
	}

	dispatch(job: number, placement: Placement, hosts: Hosts): void {
		const {out} = this;
		this.beginDecision();
		const {queue} = placement;
		if (queue === undefined && isPlain(placement)) {
			out.phrase(DISPATCH);
			this.label(job, job + 1);
			out.phrase(HOSTS);
			spellHosts(placement.ranges, hosts, out);
			out.phrase(DECISION_END);
			return;
		}
		const [first, ...others] = partsOf(placement, hosts);
		const otherParts = others.length > 0 ? others : undefined;
		out.text(JSON.stringify({kind: 'DISPATCH', job: this.labels.label(job), queue, ...first, otherParts}));
	}

	preempt(job: number, victims: readonly number[]): void {
		this.beginDecision();
		const label = (row: number) => this.labels.label(row);
		this.out.text(JSON.stringify({kind: 'PREEMPT', job: label(job), victims: victims.map(label)}));
	}

	pend(jobs: readonly JobRange[], reason: MainReason, detail?: ReasonDetail): void {
		const {out} = this;
		this.beginDecision();
		let before = PEND;
		for (const range of jobs) {
			for (let job = range[0], end = job; job < range[1]; job = end, before = NEXT_JOB) {
				end = this.labels.arrayEnd(job, range[1]);
				out.phrase(before);
				this.label(job, end);
			}
		}
		out.phrase(REASON);
		out.piece(reason);
		if (detail) out.text(`","detail":${JSON.stringify(detail)}}`);
		else out.phrase(DECISION_END);
	}

	endRound(): void {
		if (this.isOpen) this.out.phrase(ROUND_END);
		else this.out.pause();
		this.isOpen = false;
	}

	/** `last` is the last round of a replay that has been stopped short. */
	end(last?: RoundMoment): void {
		this.out.text(`${JSON.stringify({end: true, rounds: this.present.round, last})}\n`);
	}

	private label(from: number, to: number): void {
		if (this.labels.isNumber(from)) this.out.number(this.labels.jobs.id[from]);
		else this.out.piece(this.labels.label(from, to));
	}

	private beginDecision(): void {
		const {out, present} = this;
		if (this.isOpen) {
			out.phrase(COMMA);
			return;
		}
		this.isOpen = true;
		if (present.state.jobs !== this.labels.jobs) this.labels = JobLabels.of(present.state.jobs);
		const {at, nth} = present.moment;
		out.phrase(ROUND);
		out.number(present.round);
		out.phrase(AT);
		out.number(at);
		if (nth > 1) {
			out.phrase(NTH);
			out.number(nth);
		}
		out.phrase(DECISIONS);
	}
}
