import {formatTime} from '../../../base/clock.js';
import {formatCount, plural} from '../../../base/units.js';
import type {Workload} from '../../../model/workload.js';
import type {Cause, Fidelity, MissGroup} from './result.js';

const causeTexts: Record<Cause, string> = {
	ROOM_TAKEN_EARLY: 'its room goes to a job that is started too early',
	ROOM_TAKEN_SOON: 'its room goes to a job that really waited up to a minute more',
	ROOM_TAKEN_ELSEWHERE: 'its room goes to a job that really started on other nodes',
	HELD: 'it is held',
	BEGIN_TIME: 'its begin time has not come',
	DEPENDENCY: 'it waits for a dependency',
	DEPENDENCY_NEVER: 'its dependency can never hold',
	ARRAY_THROTTLE: "its array's throttle is reached",
	QUEUE_CLOSED: 'its queue does not start it',
	NEVER_FITS: 'it could never run on this cluster',
	LIMIT: 'it is over a limit',
	HOST_UNAVAILABLE: 'its nodes are closed or set aside',
	NO_RESOURCE: 'there is no room for it',
	RESERVED: 'it would delay a reservation',
	PRIORITY: 'it is behind a job that cannot start',
	OTHER_PART: 'its other parts cannot start',
	NEXT_PASS: 'it is left for a later pass',
	UNEXPLAINED: 'the policy gives no reason',
	UNKNOWN: 'the cause was not looked into',
};

/** Such as "makes 482 of Slurm's 500 starts, 480 on the same nodes; 9 too early". */
function fidelityText({starts, matched, sameHosts, early}: Fidelity, {site}: Workload): string {
	const whose = site.scheduler?.policy === 'slurm' ? "Slurm's" : "the log's";
	const hosts = sameHosts === null ? '' : `, ${formatCount(sameHosts)} on the same nodes`;
	return `makes ${formatCount(matched)} of ${whose} ${plural(starts, 'start')}${hosts}; ${formatCount(early)} too early`;
}

export function trustText(fidelity: Fidelity, workload: Workload): string {
	const {policy, starts, startsInLog} = fidelity;
	const sample = starts < startsInLog ? ` That is an evenly spread sample of its ${plural(startsInLog, 'start')}.` : '';
	return `Put in the real scheduler's place at each start, ${policy} ${fidelityText(fidelity, workload)}.${sample}`;
}

export function fidelityLines(fidelity: Fidelity, workload: Workload): string[] {
	const {policy, groups, firstMiss, firstEarly, earlyNeverStarted} = fidelity;
	const at = (time: number) => formatTime(time, workload.calendar);
	const width = formatCount(groups[0]?.count ?? 0).length;
	const groupLines = ({cause, name, count, example: {job, time, other}}: MissGroup) => [
		`  ${formatCount(count).padStart(width)}  ${causeTexts[cause]}${name ? ` (${name})` : ''}`,
		`  ${''.padStart(width)}  such as job ${job} at ${at(time)}${other ? `, because of job ${other}` : ''}`,
	];
	const lines = [`${workload.name} · ${policy} ${fidelityText(fidelity, workload)}`];
	if (groups.length > 0) lines.push('', 'Missed starts, by likely cause:', ...groups.flatMap(groupLines));
	if (firstEarly) {
		const {job, time, realStart} = firstEarly;
		const real = realStart === null ? 'never really started' : `really started at ${at(realStart)}`;
		lines.push('', `First too early: job ${job} at ${at(time)}, which ${real}.`);
		if (earlyNeverStarted > 0) lines.push(`Of the early jobs, ${formatCount(earlyNeverStarted)} never really started.`);
	}
	const notes = [
		...Object.entries(workload.skipped).map(([cause, count]) => `Left out ${plural(count, 'job')}: ${cause}`),
		...workload.notes.map(note => `Note: ${note}`),
	];
	if (notes.length > 0) lines.push('', ...notes);
	if (firstMiss) lines.push('', `First miss: job ${firstMiss.job} at ${at(firstMiss.time)}`);
	return firstMiss?.command ? [...lines, `  ${firstMiss.command}`] : lines;
}
