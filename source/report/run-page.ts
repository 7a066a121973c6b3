import {type Findings, groupings, type LongestWait, MOST_JOBS_DRAWN} from '../analysis/findings/findings.js';
import {summaryRows} from '../analysis/summary-text.js';
import type {Trust} from '../analysis/verify/log/result.js';
import {formatTime} from '../base/clock.js';
import {quantile} from '../base/quantile.js';
import {formatCount, formatDuration, formatShare, plural} from '../base/units.js';
import {jobAndUser} from '../explain/wording.js';
import {profileOf} from '../model/jobs.js';
import {key, states} from './causes.js';
import {trustSection} from './caveats.js';
import {type Content, element, facts, note, type Origin, page, paragraph, section, table} from './page.js';
import {distributionChart, ganttChart, groupChart, overTimeCharts} from './run-charts.js';
import {percent, sourceOf} from './wording.js';

const GROUPS_SHOWN = 10;

function lead({workload, summary, waits, waiting}: Findings): string {
	const {jobs, started, neverStarted, slots, hosts, utilization, makespan, window, maxWait} = summary;
	if (started === 0)
		return jobs === 0 ? 'There are no jobs to replay.' : `No job started, out of ${formatCount(jobs)}.`;
	const machine = `${plural(slots, 'slot')}${hosts > 1 ? ` on ${plural(hosts, 'host')}` : ''}`;
	const span = formatDuration(window ? window.to - window.from : makespan);
	const sentences = [`Over ${span}, ${plural(started, 'job')} ran and kept ${machine} ${percent(utilization)} busy.`];
	if (waiting.seconds === 0) sentences.push('None of them had to wait.');
	else {
		const median = quantile(waits, 0.5);
		const [cause, seconds] = waiting.byCause[0];
		sentences.push(
			`At least half started ${median === 0 ? 'at once' : `within ${formatDuration(median)}`}, and the longest wait was ${formatDuration(maxWait)}.`,
			`The main cause, with ${percent(seconds / waiting.seconds)} of all waiting time, was “${states[cause].name}”: ${states[cause].meaning.replace(/\bit\b/, 'the job').replace(/^./, first => first.toLowerCase())}`,
		);
	}
	if (neverStarted > 0) sentences.push(`${plural(neverStarted, 'other job')} never started.`);
	if (waiting.jobs < started)
		sentences.push(`Waits are those of the ${plural(waiting.jobs, 'job')} submitted within the period.`);
	if (workload.isClusterInferred)
		sentences.push('The cluster was inferred from the log, so utilization and causes are estimates.');
	const skipped = Object.values(summary.skipped).reduce((sum, count) => sum + count, 0);
	if (skipped > 0) sentences.push(`This leaves out ${plural(skipped, 'job')} of the file: see “Details and caveats”.`);
	return sentences.join(' ');
}

function tiles({summary, waits}: Findings): HTMLElement {
	const figures = [
		[formatCount(summary.started), 'jobs started'],
		[formatShare(summary.utilization), 'utilization'],
		[formatDuration(quantile(waits, 0.5)), 'median wait'],
		[formatDuration(summary.meanWait), 'mean wait'],
		[formatDuration(quantile(waits, 0.95)), '95% start within'],
		[formatDuration(summary.maxWait), 'longest wait'],
	];
	return element(
		'div.tiles',
		figures.map(([value, label]) => element('div.tile', element('b', value), element('span', label))),
	);
}

function causesSection({waiting, groups, summary}: Findings): HTMLElement {
	const rows = waiting.byCause.map(([cause, seconds]) => [
		key(cause),
		percent(seconds / waiting.seconds),
		formatDuration(seconds),
		[states[cause].meaning, ' ', element('code.noise', cause)],
	]);
	const charts = groupings.map(grouping => {
		const shown = groups[grouping].filter(({seconds}) => seconds > 0).slice(0, GROUPS_SHOWN);
		const {length} = groups[grouping];
		const scope = shown.length < length ? `: the ${shown.length} of ${formatCount(length)} with the most waiting` : '';
		return length > 1 && groupChart(`By ${grouping}${scope}`, grouping, shown);
	});
	return section(
		'Waiting time by cause',
		paragraph(
			`The ${plural(waiting.jobs, 'job')} that ${summary.window ? 'were submitted in the window and ' : ''}started waited ${formatDuration(waiting.seconds)} in all. Every second of that has one cause.`,
		),
		table(['Cause', 'Share', 'Time', 'What it means for a job'], rows, 1, 2),
		charts,
	);
}

function longestWait(
	{jobs, workload: {calendar}}: Findings,
	{job, seconds, byCause, explanation}: LongestWait,
): Content {
	const {queue} = profileOf(jobs, job);
	const tasks = `${jobs.minTasks[job] < jobs.maxTasks[job] ? `${formatCount(jobs.minTasks[job])} to ` : ''}${plural(jobs.maxTasks[job], 'task')}`;
	return element(
		'div.wait',
		paragraph(
			element('b', `${formatDuration(seconds)} · Job ${jobAndUser(jobs, job)}`),
			` · ${tasks}${queue ? ` in queue ${queue}` : ''}, submitted ${formatTime(jobs.submit[job], calendar)}`,
		),
		element(
			'div.legend',
			byCause.map(([cause, own]) => element('span', key(cause), ` ${percent(own / seconds)}`)),
		),
		explanation && note(`At ${formatTime(explanation.at, calendar)}: ${explanation.sentence}`),
	);
}

export function runPage(findings: Findings, origin: Origin, trust?: Trust): string {
	const {workload, summary, waits, waiting, overTime, longest, spells} = findings;
	const {name, calendar} = workload;
	const period = `${formatTime(overTime.from, calendar)} to ${formatTime(overTime.to, calendar)}`;
	return page(
		`Scheduling report: ${name}`,
		`${sourceOf(workload)}${calendar ? ` · ${period} (${calendar.timeZone})` : ''}`,
		origin,
		element('p.lead', lead(findings)),
		tiles(findings),
		trustSection(trust),
		overTime.to > overTime.from &&
			section(
				'Over time',
				overTimeCharts(findings),
				note(
					`Each step is the mean over ${formatDuration(overTime.width)}.`,
					summary.neverStarted > 0 && ' The queue includes the jobs that never started.',
				),
			),
		waiting.seconds > 0 && [
			section('How long jobs waited', distributionChart(waits)),
			causesSection(findings),
			section(
				'The longest waits',
				note(
					'Each is explained at a moment when its main cause held. Similar jobs submitted together are listed once. For the whole story, run ',
					element('code', 'xce-sim why FILE JOB'),
					'.',
				),
				longest.map(wait => longestWait(findings, wait)),
			),
		],
		spells && spells.length > 0 && section('Job by job', ganttChart(findings, spells)),
		section(
			'Details and caveats',
			facts(summaryRows(workload, summary)),
			note(
				'Bounded slowdown is a job’s wait plus its run time, over its run time or 10 seconds if that is longer.',
				!spells && ` A job-by-job chart is drawn for up to ${MOST_JOBS_DRAWN} jobs.`,
			),
		),
	);
}
