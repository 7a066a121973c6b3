import {jobRowColumns} from '../analysis/job-rows.js';
import type {Engine} from '../engine/engine.js';
import type {Outcomes} from '../engine/outcomes.js';
import {ByteWriter, type Phrase, phraseOf} from '../io/byte-writer.js';
import {csvCell} from '../io/csv.js';
import type {Hosts} from '../model/hosts.js';
import {isEarlierAttempt, jobName} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';
import type {Placement} from '../model/placement.js';
import {formatPlacement, hostRanges, isOneRun, spellHosts} from '../model/placement-text.js';

/** Writes what `jobRows` gives as CSV, with no string made for a row: that would take longer than the replay. */
class RowWriter {
	readonly out = new ByteWriter();
	private readonly owners: (Phrase | undefined)[];
	private readonly hasPlainNames: boolean;

	constructor(
		private readonly jobs: JobTable,
		private readonly hosts: Hosts,
		private readonly outcomes: Outcomes,
	) {
		this.owners = jobs.profiles.map(() => undefined);
		this.hasPlainNames = hosts.names.every(name => csvCell(name) === name);
	}

	write(job: number): void {
		const {out, jobs} = this;
		const {state = '', attempt, end} = this.outcomes.statusOf(job);
		const profile = jobs.profile[job];
		const {user, queue} = jobs.profiles[profile];
		if (jobs.id[job] >= 0 && jobs.element[job] === 0) out.number(jobs.id[job]);
		else out.text(csvCell(jobName(jobs, job)));
		this.owners[profile] ??= phraseOf(`,${csvCell(user)},${csvCell(queue)},`);
		out.phrase(this.owners[profile]);
		this.cell(jobs.submit[job]);
		this.cell(attempt?.start);
		this.cell(end);
		this.cell(attempt && attempt.start - jobs.submit[job]);
		this.cell(attempt?.placement.tasks);
		if (attempt) this.placement(attempt.placement);
		out.ascii(',');
		out.ascii(state);
		out.ascii('\n');
	}

	private cell(value: number | undefined): void {
		if (value !== undefined) this.out.number(value);
		this.out.ascii(',');
	}

	private placement(placement: Placement): void {
		const {out, hosts} = this;
		if (this.hasPlainNames) {
			const ranges = hostRanges(placement);
			const quote = isOneRun(ranges, hosts) ? '' : '"';
			out.ascii(quote);
			spellHosts(ranges, hosts, out, true);
			out.ascii(quote);
		} else out.text(csvCell(formatPlacement(placement, hosts)));
	}
}

/** Runs the replay to its end, then gives its jobs as CSV. */
export function* jobsCsv(engine: Engine, outcomes: Outcomes): Generator<Uint8Array> {
	engine.run();
	const {jobs, cluster} = engine.state;
	const rows = new RowWriter(jobs, cluster.resources.hosts, outcomes);
	rows.out.ascii(`${jobRowColumns.join()}\n`);
	for (let job = 0; job < jobs.count; job++) {
		if (!isEarlierAttempt(jobs, job)) rows.write(job);
		if (rows.out.isFull) yield rows.out.take();
	}
	yield rows.out.take();
}
