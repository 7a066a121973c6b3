import type * as z from 'zod';
import {isTimeZone} from '../../base/time-zone.js';
import {MAX_SECONDS} from '../../base/units.js';
import type {Workload} from '../../model/workload.js';
import {savedNotes, withRealHosts} from '../accounting/inferred.js';
import {dictionary, duration, flag, hostList, list, mapping, scalar, text, whole} from './values.js';

/** What a log says of one job. */
export const recordedSchema = mapping({
	start: duration.optional().describe('When it started.'),
	tasks: whole(0).optional().describe('How many tasks it got. Default: the least that it asks for.'),
	hosts: hostList.optional().describe('The hosts that it ran on.'),
	reason: text.optional().describe("Why it pended, in the log's words."),
	ran: flag.optional().describe('With false it never started, so its run time is unknown.'),
	cancelled: duration.optional().describe('When it was cancelled, if it never ran.'),
});

const unixTime = scalar('a Unix time', value =>
	/^-?\d+$/.test(value) && Math.abs(Number(value)) <= MAX_SECONDS ? Number(value) : undefined,
);

/** What a log says of itself. */
export const logSchema = mapping({
	epoch: unixTime.optional().describe('The Unix time of second 0, so that times are shown as dates.'),
	timeZone: scalar('a zone such as Europe/Paris', zone => (isTimeZone(zone) ? zone : undefined))
		.optional()
		.describe('The zone of those dates. Default: UTC.'),
	from: duration.optional().describe('When the window opens in which the log is complete.'),
	to: duration.optional().describe('When that window closes.'),
	inferred: flag.optional().describe('The hosts are only those that the log shows.'),
	underscores: flag.optional().describe('Array elements are spelled 7_5, and not 7[5].'),
	skipped: dictionary(whole(0)).optional().describe('How many of its jobs are left out, by cause.'),
	adjusted: dictionary(whole(0)).optional().describe('How many had something raised or filled in, by cause.'),
	notes: list(text).optional().describe('Sentences for the summary.'),
}).refine(({from = 0, to = Infinity}) => from <= to, {error: 'must not be before from', path: ['to']});

export type LogEntry = z.output<typeof logSchema>;
type About = Pick<Workload, 'calendar' | 'window' | 'isClusterInferred' | 'skipped' | 'adjusted' | 'notes'>;

export function aboutLog(log: LogEntry = {}): About {
	const {epoch, timeZone, from, to, inferred, skipped = {}, adjusted = {}, notes = []} = log;
	const about = {
		...((epoch ?? timeZone) !== undefined && {calendar: {epoch: epoch ?? 0, timeZone: timeZone ?? 'UTC'}}),
		...((from ?? to) !== undefined && {window: {from: from ?? 0, to: to ?? Infinity}}),
		skipped,
		adjusted,
		...savedNotes(notes),
	};
	return inferred ? {...about, isClusterInferred: true} : withRealHosts(about);
}
