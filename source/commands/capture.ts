import {formatTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {plural} from '../base/units.js';
import {Hosts} from '../model/hosts.js';
import {askWithin} from '../slurm/live/ask.js';
import {periodOf} from '../slurm/live/period.js';
import {Survey} from '../slurm/live/survey.js';
import {anonymized} from '../workload/convert/anonymize.js';
import type {Invocation} from './invocation.js';
import {say} from './output.js';
import {secondsOf, timeZoneOf} from './slurm-options.js';
import {claimWorkloadOutput, writeWorkload} from './write-workload.js';

const DEFAULT_SECONDS = 7 * 86_400;
const DEFAULT_TIMEOUT = 600;

export default async function capture({args: [output], flags}: Invocation): Promise<number> {
	const timeZone = timeZoneOf(flags);
	const {from, to} = periodOf(flags, DEFAULT_SECONDS, timeZone);
	const survey = new Survey(askWithin(secondsOf(flags, 'timeout', DEFAULT_TIMEOUT)), from, timeZone);
	const until = flags.to === undefined ? Infinity : to;
	claimWorkloadOutput(output, ['yaml', 'replay']);
	await survey.look({until});
	const workload = survey.workload(until);
	const {jobs, site, calendar, notes} = workload;
	const period = `from ${formatTime(from, calendar)} to ${formatTime(to, calendar)} (${timeZone})`;
	if (jobs.count === 0) throw new InputError([`Slurm shows no jobs ${period}`, ...survey.gaps].join('. '));
	await writeWorkload(output, flags.anonymize ? anonymized(workload) : workload);
	for (const note of notes) say(`xce-sim: note: ${note}`);
	const hosts = plural(new Hosts(site.hosts).count, 'host');
	say(`Wrote ${hosts} and ${plural(jobs.count, 'job')} ${period} to ${output}.`);
	return 0;
}
