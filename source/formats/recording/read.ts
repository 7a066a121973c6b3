import type {Calendar} from '../../base/clock.js';
import {InputError} from '../../base/errors.js';
import {countHostList} from '../../base/hostlist.js';
import {isTimeZone} from '../../base/time-zone.js';
import {formatCount, MAX_SECONDS} from '../../base/units.js';
import {forEachLine} from '../../io/lines.js';
import {type Change, type Intervention, structuralEvents, type TimedChange} from '../../model/events.js';
import type {JobTable} from '../../model/jobs.js';
import {Recording} from '../../model/recording.js';
import type {Site} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';
import {savedNotes} from '../accounting/inferred.js';
import type {Input, Reading} from '../reader.js';
import {checkPolicies} from '../scenario/check-policies.js';
import {checkDependencies} from '../scenario/dependencies.js';
import {checkSite, hostNamesOf, siteSchema} from '../scenario/site.js';
import {validate} from '../scenario/values.js';
import {type Fields, fieldsOf, listOf, oneOf, positionOf, refuse, textOf, wholeOf} from './fields.js';
import {JobReader, rangesOf, withRows} from './read-jobs.js';
import {addRound, momentIn} from './read-rounds.js';
import {originOf, REPLAY_FORMAT, REPLAY_VERSION} from './version.js';

/** Blank, a comment, or the fence round a block that was pasted from a ticket. */
const isAside = /^\s*(?:$|#|\/\/|```|~~~)/;

function countsOf(value: unknown = {}, key: string): Record<string, number> {
	return Object.fromEntries(Object.entries(fieldsOf(value, key)).map(([cause, count]) => [cause, wholeOf(count, key)]));
}

function calendarOf(value: unknown): Calendar {
	const {epoch, timeZone} = fieldsOf(value, 'calendar');
	const calendar = {epoch: wholeOf(epoch, 'epoch', -MAX_SECONDS, MAX_SECONDS), timeZone: textOf(timeZone, 'timeZone')};
	return isTimeZone(calendar.timeZone) ? calendar : refuse('timeZone', 'a known zone', timeZone);
}

/** An open end is written as null. */
function windowOf(value: unknown): Workload['window'] {
	const {from, to} = fieldsOf(value, 'window');
	return {from: wholeOf(from ?? 0, 'from'), to: to === null ? Infinity : wholeOf(to, 'to')};
}

function headerOf(fields: Fields) {
	oneOf(fields.format, 'format', [REPLAY_FORMAT]);
	const version = wholeOf(fields.version, 'version', 1);
	if (version > REPLAY_VERSION) {
		throw new InputError(
			`this recording is version ${version}, and this xce-sim reads up to ${REPLAY_VERSION}: upgrade it`,
		);
	}
	const site = validate(siteSchema, fieldsOf(fields.site, 'site'));
	checkSite(site);
	return {
		site,
		jobCount: wholeOf(fields.jobs ?? 0, 'jobs'),
		opensAt: fields.opensAt === undefined ? undefined : positionOf(fields.opensAt, 'opensAt'),
		calendar: fields.calendar === undefined ? undefined : calendarOf(fields.calendar),
		...(fields.window !== undefined && {window: windowOf(fields.window)}),
		...(fields.inferred === true && {isClusterInferred: true}),
		skipped: countsOf(fields.skipped, 'skipped'),
		adjusted: countsOf(fields.adjusted, 'adjusted'),
		...savedNotes(listOf(fields.notes ?? [], 'notes', textOf)),
	};
}

function settingsOf(value: unknown): Partial<Site> {
	const given = fieldsOf(value, 'settings');
	const site = validate(siteSchema, given);
	hostNamesOf(site.hosts);
	checkPolicies(site);
	return Object.fromEntries(Object.keys(given).map(key => [key, site[key as keyof Site]]));
}

function changeOf(fields: Fields, jobs: JobTable): Change {
	const type = oneOf(fields.event, 'event', structuralEvents);
	switch (type) {
		case 'JOB_PUSH':
		case 'JOB_UPDATE':
			return {type, ...withRows(jobs, listOf(fields.rows, 'rows', fieldsOf), type === 'JOB_PUSH')};
		case 'JOB_KILL':
		case 'JOB_HOLD':
		case 'JOB_RELEASE':
			return {type, jobs: listOf(fields.jobs, 'jobs', textOf).flatMap(label => rangesOf(jobs, label))};
		case 'CONFIG':
		case 'HOST_ADD': {
			const [settings, text] = [settingsOf(fields.settings), textOf(fields.text, 'text')];
			return {type, settings, text, ...originOf(settings, text)};
		}
		default: {
			const hosts = textOf(fields.hosts, 'hosts');
			countHostList(hosts);
			return {type, hosts};
		}
	}
}

class ReplayParser {
	line = 0;
	private header?: ReturnType<typeof headerOf>;
	private readonly jobs = new JobReader();
	private lastRound = 0;
	/** They name jobs, so they are read once every job is known. */
	private readonly changes: {fields: Fields; line: number}[] = [];
	private hasEnded = false;
	/** A line that is not JSON. That is a cut if nothing follows it, and damage otherwise. */
	private brokenLine = 0;

	constructor(private readonly rounds: Recording) {}

	readLine(text: string): void {
		this.line++;
		if (isAside.test(text)) return;
		if (this.brokenLine) this.refuseBrokenLine();
		let value: unknown;
		try {
			value = JSON.parse(text);
		} catch {
			this.brokenLine = this.line;
			return;
		}
		const fields = fieldsOf(value, 'a line');
		if (!this.header) {
			this.header = headerOf(fields);
			this.jobs.builder.usesUnderscores = fields.underscores === true;
		} else if (fields.event === 'JOB_PUSH' && !fields.rows) this.jobs.add(fields);
		else if ('event' in fields) this.changes.push({fields, line: this.line});
		else if (this.hasEnded) throw new InputError('only events may follow the end of a recording');
		else if ('round' in fields) this.lastRound = addRound(this.rounds, fields, text, this.line);
		else if ('end' in fields) {
			this.hasEnded = true;
			this.rounds.last = fields.last ? momentIn(fieldsOf(fields.last, 'last')) : {at: Infinity, nth: 1};
		} else throw new InputError('expected an event, a round or the end');
	}

	finish(): Reading {
		const {header, rounds: recording, lastRound: round} = this;
		if (!header) throw new InputError('the header is damaged or cut off, so nothing can be read', {line: 1});
		if (this.brokenLine && this.hasEnded) this.refuseBrokenLine();
		const {jobCount, ...about} = header;
		const jobs = this.jobs.builder.finish();
		if (jobs.count >= jobCount) checkDependencies(jobs);
		const reading = {...about, jobs, ...this.readChanges(jobs), recording};
		if (this.hasEnded) return reading;
		const kept = `with ${formatCount(jobs.count)} of its ${formatCount(jobCount)} jobs`;
		recording.warning = `The recording is cut off ${round > 0 ? `after round ${formatCount(round)}` : `before its first round, ${kept}`}.`;
		const opensAt = about.opensAt && {round: Math.min(round, about.opensAt.round), events: 0};
		return {...reading, opensAt, notes: [...about.notes, recording.warning]};
	}

	private readChanges(jobs: JobTable): Pick<Reading, 'changes' | 'interventions'> {
		const changes: TimedChange[] = [];
		const interventions: Intervention[] = [];
		let table = jobs;
		for (const {fields, line} of this.changes) {
			this.line = line;
			const change = changeOf(fields, table);
			if ('table' in change) ({table} = change);
			if (fields.after) interventions.push({...positionOf(fields.after, 'after'), change});
			else changes.push({at: wholeOf(fields.at, 'at', 0, MAX_SECONDS), change});
		}
		return {changes: changes.sort((a, b) => a.at - b.at), ...(interventions.length > 0 && {interventions})};
	}

	private refuseBrokenLine(): never {
		throw new InputError('this line is damaged: it is not JSON, which each line of a recording must be', {
			line: this.brokenLine,
		});
	}
}

export async function readReplay({file, chunks}: Input): Promise<Reading> {
	const parser = new ReplayParser(new Recording(file));
	try {
		await forEachLine(chunks, text => parser.readLine(text));
		return parser.finish();
	} catch (error) {
		throw error instanceof InputError ? new InputError(error.problem, {line: error.place.line ?? parser.line}) : error;
	}
}
