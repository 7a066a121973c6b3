import {Random} from '../../base/random.js';
import {HOUR, MINUTE} from '../../base/units.js';
import {JobBuilder} from '../../model/job-builder.js';
import {endings} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import {demoHabits, demoSite, type Habit} from './site.js';

const SEED = 10;
const FIRST_ID = 101;
const OPENING_HOUR = 9;
const LAST_SUBMIT = 34 * HOUR;
const USUAL_LIMITS = [0.25, 0.5, 1, 2, 4, 6, 8, 12, 24].map(hours => hours * HOUR);

/** A generated day and a half on a campus cluster, opening on a Monday morning. Always the same. */
export function demoWorkload(): Workload {
	const submissions = demoHabits.flatMap((habit, index) => {
		// A stream for each habit, so that changing one leaves the jobs of the others as they were.
		const random = new Random(SEED * 1000 + index);
		return submitTimes(habit, random).map(submit => ({habit, submit, random}));
	});
	const builder = new JobBuilder();
	let id = FIRST_ID;
	for (const {habit, submit, random} of submissions.sort((a, b) => a.submit - b.submit)) {
		addSubmission(builder, id++, submit, habit, random);
		if (habit.followUp) addFollowUp(builder, id++, submit, habit);
	}
	return {
		name: 'demo',
		site: demoSite,
		jobs: builder.finish(),
		changes: [],
		calendar: {epoch: Date.UTC(2025, 2, 3, OPENING_HOUR) / 1000, timeZone: 'UTC'},
		skipped: {},
		adjusted: {},
		notes: [],
	};
}

/** How busy people are at this time, as a share of their busiest. */
function activity(time: number): number {
	const hour = (OPENING_HOUR + time / HOUR) % 24;
	if (hour >= 9 && hour < 18) return 1;
	return hour >= 7 && hour < 22 ? 0.4 : 0.1;
}

function submitTimes(habit: Habit, random: Random): number[] {
	const times = new Array<number>(habit.atOpening).fill(0);
	for (let time = random.exponential(habit.every); time < LAST_SUBMIT; time += random.exponential(habit.every)) {
		if (habit.allNight || random.chance(activity(time))) times.push(Math.round(time));
	}
	return times;
}

/** A small job that waits for the one submitted just before it. */
function addFollowUp(builder: JobBuilder, id: number, submit: number, {profile, followUp}: Habit): void {
	const own = builder.profile({...profile, command: followUp, throttle: 0, depends: `ended(${id - 1})`});
	builder.add(id, own, submit, 10 * MINUTE, HOUR, 4, 4);
}

function addSubmission(builder: JobBuilder, id: number, submit: number, habit: Habit, random: Random): void {
	const tasks = random.pick(habit.tasks);
	const [min, max] = typeof tasks === 'number' ? [tasks, tasks] : tasks;
	const typical = random.logUniform(...habit.runtime);
	const guess = typical * (1.1 + 2 * random.next());
	const limit = habit.limit ?? USUAL_LIMITS.find(usual => usual >= guess) ?? 48 * HOUR;
	const first = builder.add(id, builder.profile(habit.profile), submit, typical, limit, min, max);
	if (habit.elements) {
		builder.makeArray(Array.from({length: random.integer(...habit.elements)}, (_, index) => index + 1));
	}
	const {runtime, ending} = builder.columns;
	for (let row = first; row < builder.count; row++) {
		const crashes = submit > 0 && random.chance(0.04);
		const expected = Math.min(limit, Math.round(typical * (0.85 + 0.3 * random.next())));
		runtime[row] = crashes ? Math.min(expected, random.integer(5, 3 * MINUTE)) : expected;
		if (crashes) ending[row] = endings.indexOf('FAILED');
	}
}
