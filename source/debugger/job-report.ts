import {formatTime, formatTimeNear} from '../base/clock.js';
import {formatDuration, plural} from '../base/units.js';
import type {TraceLine} from '../explain/trace.js';
import {briefly, jobInProse, taskRange} from '../explain/wording.js';
import type {Diagnosis} from '../model/diagnosis.js';
import {jobName} from '../model/job-ids.js';
import {type JobProfile, type JobState, profileOf} from '../model/jobs.js';
import {isUnfinished, liveReason} from '../model/live.js';
import {sharesOf} from '../model/placement.js';
import {formatPlacement} from '../model/placement-text.js';
import {priorityFacts} from './priority-facts.js';
import type {Scene} from './scene.js';

export type Fact = readonly [label: string, value: string];

/** One job as of the present. */
export interface JobReport {
	readonly id: string;
	/** Absent before its submission. */
	readonly state?: JobState | 'SUSPENDED';
	/** While it pends. */
	readonly diagnosis?: Diagnosis;
	/** Why it pends, or how it runs or ended. */
	readonly sentence: string;
	readonly facts: readonly Fact[];
	/** For the last round; empty if the job was not pending then. */
	readonly trace: readonly TraceLine[];
}

const PREEMPTIONS_SHOWN = 5;
const fates = {requeue: 'requeued', cancel: 'cancelled', suspend: 'suspended', resume: 'resumed'};

function hostCountText({minHosts, maxHosts}: JobProfile): string {
	if (maxHosts === 0) return minHosts > 0 ? `${minHosts} or more` : '';
	return taskRange(Math.max(1, minHosts), maxHosts);
}

const boundsText = (min: number, max: number) => `min = ${min}, max = ${max}`;

export function reportJob(scene: Scene, job: number, tasksText = boundsText): JobReport {
	const {engine, outcomes} = scene;
	const {jobs, cluster, scheduler} = engine.state;
	const {calendar} = engine.workload;
	const profile = profileOf(jobs, job);
	const {user, account, queue, qos, priority, request, command, launch, depends, throttle, exclusive} = profile;
	const {state, attempt, end} = outcomes.statusOf(job);
	const turn = scene.turnOf(job);
	const submit = jobs.submit[job];
	const [min, max] = scheduler.requestOf(job).tasks;
	const dated = (time?: number) => (time === undefined || Number.isNaN(time) ? '' : formatTime(time, calendar));
	const near = (time: number) => formatTimeNear(time, engine.now, calendar);
	const interruptions = outcomes
		.interruptionsOf(job)
		.map(
			each =>
				`${fates[each.mode]} at ${near(each.time)}${'forJob' in each ? ` for ${jobInProse(jobs, each.forJob)}` : ''}`,
		);
	const earlier =
		interruptions.length > PREEMPTIONS_SHOWN ? [`${interruptions.length - PREEMPTIONS_SHOWN} earlier`] : [];
	const shownState = outcomes.stateName(job);
	const facts: Fact[] = [
		['Slurm says', state === 'PEND' ? liveReason(engine, job) : ''],
		['Name', jobs.texts[jobs.title[job]]],
		['User', user],
		['Account', account],
		['Queue', queue],
		['QOS', qos],
		['Priority', priority === 0 ? '' : String(priority)],
		['Tasks', tasksText(min, max)],
		['Request', request],
		['Host count', hostCountText(profile)],
		['Exclusive', exclusive ? 'yes' : ''],
		['Depends', depends],
		['Throttle', throttle > 0 ? `${plural(throttle, 'element')} at a time` : ''],
		['Limit', jobs.limit[job] === Infinity ? 'none' : formatDuration(jobs.limit[job])],
		['Run time', isUnfinished(engine.workload, job) ? '' : formatDuration(jobs.runtime[job])],
		['Command', command && (launch === 'mpi' ? `${command} (MPI)` : command)],
		['Submit', dated(submit)],
		['Begin', jobs.begin[job] > 0 ? dated(jobs.begin[job]) : ''],
		['Wait', state ? formatDuration((attempt?.start ?? end ?? engine.now) - submit) : ''],
		['Start', dated(attempt?.start)],
		['Recorded start', dated(jobs.recordedStart[job])],
		['End', dated(end)],
		['Hosts', attempt ? briefly(formatPlacement(attempt.placement, cluster.resources.hosts)) : ''],
		['Preempted', [...earlier, ...interruptions.slice(-PREEMPTIONS_SHOWN)].join('; ')],
		...priorityFacts(engine.state, job),
	];
	const sentenceOf = () => {
		if (!state) return `Will be submitted at ${near(submit)}.`;
		if (state === 'PEND') return turn?.sentence ?? 'Waits for the next round.';
		if (!attempt) return `Cancelled at ${near(end as number)}, before it started.`;
		const {start, placement} = attempt;
		const size = `${plural(placement.tasks, 'task')} on ${plural(sharesOf(placement).size, 'host')}`;
		const waited = start > submit ? `after waiting ${formatDuration(start - submit)}` : 'with no wait';
		if (shownState === 'SUSPENDED')
			return `Was ${interruptions.at(-1)}. It keeps its memory, and resumes its ${size} when their slots are free.`;
		const pauses = outcomes.interruptionsOf(job).some(({mode, time}) => mode === 'suspend' && time >= start)
			? ' with its pauses'
			: '';
		return end === undefined
			? `Runs ${size} since ${near(start)}, ${waited}.`
			: `Ran ${size} for ${formatDuration(end - start)}${pauses}, ${waited}.`;
	};
	return {
		id: jobName(jobs, job),
		state: shownState,
		diagnosis: state === 'PEND' ? turn?.diagnosis : undefined,
		sentence: sentenceOf(),
		facts: facts.filter(([, value]) => value !== ''),
		trace: turn?.trace ?? [],
	};
}
