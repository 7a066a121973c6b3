import {InputError} from '../../base/errors.js';
import {Tuples} from '../../base/tuples.js';
import {type Zone, zoneNamed} from '../../base/zone.js';
import {Interner} from '../accounting/interner.js';
import type {JobRecord, Memory, Needs} from '../accounting/job-record.js';
import {LogBuilder} from '../accounting/log-builder.js';
import {toUnixTimes} from '../accounting/unix-times.js';
import type {Input} from '../reader.js';
import {JobRequests} from './job-requests.js';
import {Cells} from './sacct-cells.js';
import {Field} from './sacct-columns.js';
import {parseSubmitLine, submissionFor} from './submit-line.js';
import type {Options} from './submit-options.js';
import {
	isBlank,
	memoryFromTotal,
	parseConstraints,
	parseCount,
	parseGres,
	parseJobId,
	parseLicences,
	parseReqMem,
	parseSlurmDuration,
	parseState,
	parseTres,
	type Tres,
} from './values.js';

const finite = (time?: number) => (time === Number.POSITIVE_INFINITY ? undefined : time);
const unlessBlank = (text: string) => (isBlank(text) ? '' : text);
/** A narrow column ends what it cuts short with a plus. */
const withoutCutItem = (list: string) => list.replace(/(?:^|,)[^,]*\+$/, '');

const MOST_KNOWN_NEEDS = 100_000;

/** What the controller tells of a job that a row has no room for. It goes over the cells. */
export interface Besides {
	readonly known: Partial<JobRecord>;
	readonly options: Options;
}

/** Reads rows of Slurm's accounting fields into a log builder. */
export class RecordReader {
	cells: Cells;
	readonly log: LogBuilder;
	private readonly zone: Zone;
	private readonly requests: JobRequests;
	private readonly record: JobRecord = {line: 0, id: 0};
	private needsCells = new Tuples(6);
	private needs: Needs[] = [];
	private firstCluster?: string;
	private hasElements = false;
	private hasRawIds = false;
	private readonly words = new Interner(unlessBlank);
	private readonly names = new Interner(text => text);
	private readonly titles = new Interner(text => this.log.name(text));
	private readonly nodeLists = new Interner(text =>
		text.endsWith('+') && !/^None/.test(text)
			? -1
			: this.log.nodeList(text.startsWith('None ') ? '' : unlessBlank(text)),
	);
	private readonly counts = new Interner(parseCount);
	private readonly limits = new Interner(parseSlurmDuration);
	private readonly states = new Interner(parseState);
	private readonly tres = new Interner(text => parseTres(withoutCutItem(text)));
	private readonly memories = new Interner(parseReqMem);
	private readonly gres = new Interner(text => parseGres(withoutCutItem(text)));
	private readonly licences = new Interner(text => parseLicences(withoutCutItem(text)));
	private readonly constraints = new Interner(text => (text.endsWith('+') ? undefined : parseConstraints(text)));
	private readonly submissions = new Interner(parseSubmitLine);

	constructor(
		fields: readonly (Field | undefined)[],
		input: Pick<Input, 'cluster' | 'timeZone'>,
		expectedJobs?: number,
	) {
		this.cells = new Cells(fields, Field.Count);
		this.log = new LogBuilder({usesUnderscores: true, expectedJobs});
		this.requests = new JobRequests(input.cluster);
		this.zone = zoneNamed(input.timeZone ?? 'UTC');
	}

	/** For the rows of another table. */
	useColumns(fields: readonly (Field | undefined)[]): void {
		this.cells = new Cells(fields, Field.Count);
	}

	/** Takes the row in `cells`. Returns why not, if it is no row of a job or a step. */
	read(line: number, besides?: Besides): string | undefined {
		const {cells, record} = this;
		const idField = cells.has(Field.Id) ? Field.Id : Field.RawId;
		const number = cells.whole(idField);
		const id = number >= 0 ? undefined : parseJobId(cells.text(idField));
		if (id === 'step') return void this.log.step();
		if (!id && !(number >= 0)) return 'job id not understood';
		this.hasElements ||= id?.indices !== undefined;
		this.hasRawIds ||= idField === Field.RawId;
		if (this.hasElements && this.hasRawIds)
			throw new InputError('one of the joined dumps has only JobIDRaw, so the elements of arrays cannot be matched', {
				line,
			});
		record.line = line;
		record.id = id ? id.id : number;
		record.indices = id?.indices;
		record.throttle = id?.throttle;
		record.state = cells.value(Field.State, this.states);
		if (!this.readTimes()) return 'time not in the form 2025-01-31T09:00:00';
		const cluster = cells.value(Field.Cluster, this.words);
		this.firstCluster ||= cluster;
		// Each cluster numbers its own jobs.
		if (cluster && cluster !== this.firstCluster) record.id = `${record.id}@${cluster}`;
		record.nameIndex = cells.value(Field.Name, this.titles);
		record.user = cells.value(Field.User, this.names) || cells.value(Field.Uid, this.names);
		record.account = cells.value(Field.Account, this.words);
		record.queue = cells.value(Field.Partition, this.names);
		record.qos = cells.value(Field.Qos, this.words);
		record.reason = cells.value(Field.Reason, this.words);
		record.limit = cells.value(Field.Limit, this.limits);
		record.reservation = cells.value(Field.Reservation, this.words) || undefined;
		this.readRequest(besides?.options);
		this.log.add(besides ? {...record, ...besides.known} : record);
		return undefined;
	}

	/** The same for a row that has been cut into strings. Returns false, and counts it as skipped, if it is no row. */
	readTexts(texts: readonly string[], line: number, besides?: Besides): boolean {
		this.cells.fill(texts);
		const problem = this.read(line, besides);
		if (problem) this.log.skip(problem, line);
		return !problem;
	}

	private readTimes(): boolean {
		const {cells, record} = this;
		cells.hasZone = false;
		const start = cells.time(Field.Start);
		record.submit = finite(cells.time(Field.Submit));
		record.eligible = cells.time(Field.Eligible);
		record.start = finite(start);
		record.end = finite(cells.time(Field.End));
		if (Number.isNaN((record.submit ?? 0) + (record.eligible ?? 0) + (start ?? 0) + (record.end ?? 0))) return false;
		// A bare number is minutes to Slurm in a limit, but can only be seconds here.
		const seconds = cells.whole(cells.has(Field.ElapsedSeconds) ? Field.ElapsedSeconds : Field.Elapsed);
		record.elapsed = seconds >= 0 ? seconds : finite(cells.duration(Field.Elapsed));
		record.elapsed ??= cells.value(Field.ElapsedSeconds, this.counts);
		record.suspended = finite(cells.duration(Field.Suspended));
		if (!cells.hasZone) toUnixTimes(record, this.zone);
		const {elapsed, end, state} = record;
		const nodeList = cells.value(Field.NodeList, this.nodeLists);
		const tookNoTime = !elapsed && (record.start === undefined || end === undefined || record.start === end);
		const hasNoStart = cells.has(Field.Start) ? record.start === undefined : state === 'PEND';
		record.nodeListIndex = nodeList;
		record.neverStarted = tookNoTime && (hasNoStart || nodeList === 0 || (!nodeList && state === 'CANCELLED'));
		if (!cells.has(Field.Start) && end !== undefined && elapsed !== undefined)
			record.start = end - elapsed - (record.suspended ?? 0);
		if (state === undefined && end === undefined && cells.has(Field.End) && !record.neverStarted) record.state = 'RUN';
		return true;
	}

	private readRequest(stated?: Options): void {
		const {cells, record} = this;
		const asked = cells.value(Field.RequestedTres, this.tres);
		const given = cells.value(Field.AllocatedTres, this.tres);
		const submission = submissionFor(record.id, cells.value(Field.SubmitLine, this.submissions), stated);
		const cpus = cells.value(Field.Cpus, this.counts) || given?.cpus;
		const nodes = cells.value(Field.Nodes, this.counts) || given?.nodes;
		record.requestedTasks = cells.value(Field.RequestedCpus, this.counts) || asked?.cpus || cpus;
		record.allocatedTasks = record.neverStarted ? undefined : cpus;
		record.allocatedHosts = record.neverStarted ? undefined : nodes;
		record.minHosts =
			cells.value(Field.RequestedNodes, this.counts) || asked?.nodes || (record.neverStarted ? nodes : undefined);
		if (submission && record.eligible === undefined) {
			const {begin, delay} = submission;
			record.eligible = begin ? this.zone.toUnix(begin) : delay && (record.submit ?? 0) + delay;
		}
		const memory = cells.value(Field.RequestedMemory, this.memories);
		record.exclusive =
			memory?.megabytes === 0 && memory.per === 'host' && !given?.megabytes && this.requests.knowsMemory;
		const features = cells.has(Field.Constraints)
			? cells.value(Field.Constraints, this.constraints)
			: submission?.features;
		record.needs = this.needsOf(asked, given, memory, features);
		const namesHosts = submission?.wantedHosts ?? submission?.excludedHosts;
		this.requests.complete(record, submission, {asked, given, nodeList: namesHosts && cells.text(Field.NodeList)});
	}

	/** The same object for the same cells, so that their request is worked out once. */
	private needsOf(asked?: Tres, given?: Tres, memory?: Memory, features?: string): Needs {
		const {cells} = this;
		const gresPerHost = cells.value(Field.Gres, this.gres);
		const licences = cells.value(Field.Licences, this.licences);
		if (this.needs.length > MOST_KNOWN_NEEDS) [this.needsCells, this.needs] = [new Tuples(6), []];
		const {needsCells} = this;
		needsCells.set(0, asked);
		needsCells.set(1, given);
		needsCells.set(2, memory);
		needsCells.set(3, features);
		needsCells.set(4, gresPerHost);
		needsCells.set(5, licences);
		const index = needsCells.find();
		if (index < this.needs.length) return this.needs[index];
		const gres = asked?.gres ?? given?.gres;
		this.needs[index] = {
			memory: memoryOf(asked, given, memory),
			gres,
			gresPerHost: gres ? undefined : gresPerHost,
			licences: asked?.licences ?? given?.licences ?? licences,
			select: features,
		};
		return this.needs[index];
	}
}

function memoryOf(asked?: Tres, given?: Tres, memory?: Memory): Memory | undefined {
	if (memory?.megabytes && memory.per !== 'job') return memory;
	return memoryFromTotal(asked?.megabytes || memory?.megabytes || given?.megabytes, asked, given);
}
