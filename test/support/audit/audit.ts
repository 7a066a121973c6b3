// Follows a recording second by second, and holds its starts and preemptions against the scenario that it came from.
// It schedules nothing, and shares no code with the engine.
import {allowedCounts, place} from '../naive/placement.js';
import {namesIn, sharesIn} from '../shares.js';
import {
	eligibilityFaults,
	hostFaults,
	isActive,
	limitFaults,
	partFaults,
	roomFaults,
	sizeFaults,
	windowFaults,
} from './rules.js';

function elementsOf(job) {
	const indices = job.elements ? Array.from({length: job.elements}, (_, index) => index + 1) : [undefined];
	return indices.map(index => ({...job, index, name: index ? `${job.id}[${index}]` : `${job.id}`}));
}

const lengthOf = ({runtime, limit = Infinity}) => Math.min(runtime, limit);

class Audit {
	now = 0;
	runs = [];
	closed = new Set();
	faults = [];
	/** What happened, so that a test can tell that its sites reach every rule. */
	seen = new Set();

	constructor(site) {
		this.site = site;
		this.hosts = site.hosts;
		this.jobs = site.jobs.toSorted((a, b) => a.submit - b.submit).flatMap(elementsOf);
		this.isGreedy = site.policy === 'first-fit' || site.reservations === 0;
	}

	blame(job, faults) {
		this.faults.push(...faults.map(fault => `at ${this.now}, job ${job.name}: ${fault}`));
	}

	stop(run, state) {
		this.runs = this.runs.filter(other => other !== run);
		Object.assign(run.job, {state, hasStarted: state !== 'PEND', end: state === 'PEND' ? undefined : this.now});
	}

	finishDue() {
		const due = this.runs.filter(run => isActive(run) && run.end === this.now);
		for (const run of due) this.stop(run, run.job.exit || run.job.runtime > run.job.limit ? 'FAILED' : 'DONE');
		return due.length > 0;
	}

	applyEvents() {
		const {site, now} = this;
		if (site.added?.at === now) this.hosts = [...this.hosts, ...site.added.hosts];
		for (const {action, target} of site.events.filter(({at}) => at === now)) {
			if (action === 'open') this.closed.delete(target);
			if (action === 'close' || action === 'fail') this.closed.add(target);
			for (const run of this.runs) {
				if (action === 'fail' && run.shares.some(([host]) => host === target))
					this.stop(run, run.job.noRequeue ? 'FAILED' : 'PEND');
				if (action === 'kill' && run.job.id === target) this.stop(run, 'FAILED');
			}
			for (const job of this.jobs.filter(({id}) => id === target)) {
				if (action !== 'kill') job.isHeld = action === 'hold';
				else if (job.state === 'PEND') job.state = 'FAILED';
			}
		}
		for (const job of this.jobs) if (job.submit === now) Object.assign(job, {state: 'PEND', isHeld: job.hold});
	}

	resume() {
		const place = run => this.jobs.indexOf(run.job);
		for (const old of this.runs
			.filter(run => !isActive(run))
			.sort((a, b) => a.start - b.start || place(a) - place(b))) {
			const run = {...old, since: undefined, end: old.end + this.now - old.since};
			const runs = this.runs.map(other => (other === old ? run : other));
			const worked = lengthOf(run.job) - (run.end - this.now);
			if (roomFaults(this, runs, run).length > 0 || windowFaults(this, run, worked).length > 0) continue;
			this.runs = runs;
			this.seen.add('resume');
		}
	}

	faultsOfPlace(others, run) {
		const runs = [...others, run];
		const faults = [hostFaults(this, run), roomFaults(this, runs, run), limitFaults(this, runs, run)];
		return [...faults.flat(), ...windowFaults(this, run)];
	}

	/** Whether the plan that the job's span calls for has room beside `others`. Where the plan is in doubt, it has not. */
	couldRun(job, others) {
		const [count] = allowedCounts(job);
		const runWith = shares => ({job, start: this.now, shares});
		const roomOn = host => {
			let room = 0;
			while (room < count && this.faultsOfPlace(others, runWith([[host.name, room + 1]])).length === 0) room++;
			return room;
		};
		const countsHosts =
			job.hosts ||
			this.site.limits?.some(limit => limit.hosts || limit.mem || limit.licence || limit.billing || limit.runMinutes);
		if (!count || (job.order && countsHosts)) return false;
		const span = job.hosts ? {kind: 'hosts', size: job.hosts.min} : job.span;
		const rooms = new Map(this.hosts.map(host => [host, roomOn(host)]));
		const plan = place(this.site, {...job, span, order: undefined, usage: []}, count, this.hosts, host =>
			rooms.get(host),
		);
		return !!plan && this.faultsOfPlace(others, runWith(plan.map(({host, tasks}) => [host.name, tasks]))).length === 0;
	}

	preempt(job, names) {
		const queueOf = ({queue}) => this.site.queues.find(({name}) => name === queue);
		const qosOf = ({qos}) => this.site.qos?.find(({name}) => name === qos) ?? {};
		const modeOf = run => {
			const mode = qosOf(run.job).preemptMode ?? queueOf(run.job).preemptMode ?? queueOf(job).preemptMode ?? 'requeue';
			return mode === 'requeue' && run.job.noRequeue ? 'cancel' : mode;
		};
		const mayPreempt = run =>
			(queueOf(job).preempts?.includes(run.job.queue) || qosOf(job).preempts?.includes(run.job.qos)) &&
			(modeOf(run) === 'suspend' || this.now - run.start >= (qosOf(run.job).preemptExemptTime ?? 0));
		const victims = this.runs.filter(run => isActive(run) && names.includes(run.job.name));
		const remnant = run => (modeOf(run) === 'suspend' ? {...run, since: this.now, wasSuspended: true} : []);
		const without = gone => this.runs.flatMap(run => (gone.includes(run) ? remnant(run) : run));
		if (victims.length !== names.length) this.blame(job, [`not all of its victims ${names} are running`]);
		for (const victim of victims) {
			const isNeedless = this.isGreedy && this.couldRun(job, without(victims.filter(run => run !== victim)));
			if (isNeedless) this.blame(job, [`it did not need to preempt ${victim.job.name}`]);
			if (!mayPreempt(victim)) this.blame(job, [`it may not preempt ${victim.job.name}`]);
			this.seen.add(modeOf(victim));
		}
		this.runs = without(victims);
		for (const run of victims)
			if (modeOf(run) !== 'suspend') this.stop(run, modeOf(run) === 'cancel' ? 'FAILED' : 'PEND');
	}

	follow(decisions) {
		const ofKind = wanted => decisions.filter(({kind}) => kind === wanted);
		const jobNamed = label => this.jobs.find(({name}) => name === label);
		const starts = ofKind('DISPATCH').map(({job, hosts, queue}) => ({
			job: Object.assign(jobNamed(job), queue && {queue}),
			start: this.now,
			shares: sharesIn(hosts),
		}));
		const victimsOf = new Map(ofKind('PREEMPT').map(({job, victims}) => [jobNamed(job), victims.flatMap(namesIn)]));
		for (const {reason} of ofKind('PEND')) this.seen.add(reason);
		// A round decides on the jobs that were eligible when it began.
		for (const {job} of starts) this.blame(job, eligibilityFaults(this, job));
		const started = starts.map(({job}) => job);
		for (const job of started) this.blame(job, partFaults(this, job, started));
		for (const run of starts) {
			const {job} = run;
			if (victimsOf.has(job)) this.preempt(job, victimsOf.get(job));
			victimsOf.delete(job);
			if (job.queues?.includes(job.queue) === false) this.blame(job, [`it does not name ${job.queue}`]);
			this.blame(job, [...sizeFaults(run), ...this.faultsOfPlace(this.runs, run)]);
			this.runs.push({...run, end: this.now + lengthOf(job)});
			Object.assign(job, {state: 'RUN', hasStarted: true, start: this.now});
		}
		for (const job of victimsOf.keys()) this.blame(job, ['it preempts, but does not start']);
		return ofKind('PREEMPT').length > 0;
	}

	/** A round that decided nothing is not in the recording, though jobs may have resumed in it. */
	followInstant(rounds) {
		const last = rounds.at(-1)?.nth ?? 1;
		for (let nth = 1, isDue = true; isDue || nth <= last; nth++) {
			this.resume();
			const hasPreempted = this.follow(rounds.find(round => (round.nth ?? 1) === nth)?.decisions ?? []);
			isDue = this.finishDue() || hasPreempted;
		}
		if (!this.isGreedy) return;
		for (const job of this.jobs) {
			if (eligibilityFaults(this, job).length === 0 && this.couldRun(job, this.runs)) this.blame(job, ['it could run']);
		}
	}
}

/** The faults of a site's recording, each job's last start and end as they follow from it, and what it exercised. */
export function audit(site, recording) {
	const lines = recording.trimEnd().split('\n');
	const rounds = lines.map(line => JSON.parse(line)).filter(line => line.round);
	const moments = [...rounds, ...site.events, site.added ?? {at: 0}].map(({at}) => at);
	const edges = [
		...site.jobs.flatMap(job => [job.submit, job.begin ?? 0]),
		...(site.maintenance ?? []).map(({to}) => to),
	];
	const lastInput = Math.max(...moments, ...edges);
	const world = new Audit(site);
	for (let quiet = 0; quiet <= (site.interval ?? 0) && world.faults.length === 0; world.now++) {
		const {now} = world;
		world.finishDue();
		world.applyEvents();
		const own = rounds.filter(({at}) => at === now);
		if (own.length > 0 || now % (site.interval ?? 1) === 0) world.followInstant(own);
		quiet = now > lastInput && !world.runs.some(isActive) ? quiet + 1 : 0;
	}
	return world;
}
