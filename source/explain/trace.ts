import {formatAmount, formatCount, plural} from '../base/units.js';
import type {Excess} from '../model/caps.js';
import {forEachHost, type Placement} from '../model/placement.js';
import {formatPlacement} from '../model/placement-text.js';
import {
	type HostsAlike,
	type Lack,
	lackOf,
	largestShare,
	type Part,
	type PoolNeed,
	type SchedulerView,
	smallestShare,
	type Tracer,
	type View,
} from '../scheduler/index.js';
import {briefly, quantity} from './wording.js';

export type TraceLevel = 'summary' | 'full';

/** A line of a trace, and what stands out in it. */
export type TraceLine = readonly [text: string, role?: 'heading' | 'success' | 'refusal'];

export const traceText = (lines: readonly TraceLine[] = []) => lines.map(([text]) => text);

const PLANS_SHOWN = 3;
const HOST_LINES_SHOWN = 4;
const SHARES_SHOWN = 8;
const MOST_LINES = 200;

const rejections = {
	CLOSED: 'closed',
	QUEUE: 'not in the queue',
	SELECT: 'fails select[]',
	WINDOW: 'maintenance window',
	OTHER_USER: 'not shared between users',
};

function lackText({pool, total, free, available, asked}: Lack): string {
	const amount = (value: number) => (pool.name === 'slots' ? String(value) : formatAmount(pool.name, value));
	return `${pool.name} total ${amount(total)} in-use ${amount(total - free)} reserved ${amount(free - available)} requested ${amount(asked)}`;
}

function sharesText(tasks: number, hosts: number, shareAt: (position: number) => number): string {
	const shares = Array.from({length: Math.min(hosts, SHARES_SHOWN)}, (_, position) => shareAt(position));
	return `hosts ${hosts}  tasks per position [${shares.join(', ')}${hosts > SHARES_SHOWN ? `, … ${tasks} in all` : ''}]`;
}

/** Puts into words what the deciding code says. Hosts that fail alike are one line, and what is left out is counted. */
export class Trace implements Tracer {
	private readonly scheduler: SchedulerView;
	private readonly level: TraceLevel;
	private readonly lines: TraceLine[] = [];
	private leftOut = 0;
	private generated = 0;
	private tried = 0;

	constructor(scheduler: SchedulerView, level: TraceLevel) {
		this.scheduler = scheduler;
		this.level = level;
	}

	option(index: number): void {
		this.say(1, `alternative ${index + 1}`);
	}

	taskCount(count: number, role?: string): void {
		this.say(1, `task count ${count}${role ? ` (${role})` : ''}`);
	}

	part(index: number, tasks: number): void {
		this.say(1, `part ${index + 1}  tasks ${tasks}`);
	}

	overLimit({cap, asked, used}: Excess): void {
		this.say(
			2,
			`limit ${cap.limit.name} (${cap.holder})  ${cap.resource}${cap.isRunMinutes ? '-minutes' : ''} cap ${cap.most} in-use ${used} requested ${asked}`,
		);
	}

	sharedShort({pool, duration}: PoolNeed, asked: number, view: View): void {
		this.say(2, `shared ${lackText(lackOf(pool, 0, asked, view, duration))}`);
	}

	placed(part: Part, tasks: number, view: View, hosts: number, placement: Placement): void {
		const isBalanced = part.span === 'any' || part.span === 'balanced';
		const number = !isBalanced ? 1 : hosts > 0 ? hosts : tasks + 1;
		this.generated += isBalanced ? Math.max(tasks, number) : 1;
		this.failedPlans(part, tasks, view, number - 1);
		this.tried++;
		this.say(2, this.planText(part, tasks, number));
		this.detail(() => [`accepted ${briefly(formatPlacement(placement, this.hosts))}`]);
		this.say(2, `plan ${number} succeeded`, 'success');
	}

	notPlaced(part: Part, tasks: number, view: View): void {
		const plans = part.span === 'any' || part.span === 'balanced' ? tasks : 1;
		this.generated += plans;
		this.failedPlans(part, tasks, view, plans);
		if (part.span === 'any' && tasks > 1) this.say(2, 'packing failed too');
		for (const line of this.rulesOverHosts(part, view)) this.say(2, line);
	}

	chose(part: Part, tasks: number, view: View, placement: Placement | undefined): void {
		const share = smallestShare(part, tasks);
		this.generated++;
		this.tried++;
		this.say(
			2,
			`plan 1  ${plural(tasks, 'task')}, ${part.choice === 'bestFit' ? 'by best fit' : 'on the least loaded hosts'}`,
		);
		if (!placement)
			return void this.detail(() => this.hostLines(this.scheduler.takeCensus(part, tasks, share, view), tasks, share));
		this.detail(() => [`accepted ${briefly(formatPlacement(placement, this.hosts))}`]);
		this.say(2, 'plan 1 succeeded', 'success');
	}

	countShort(tasks: number): void {
		this.say(2, `taking ${plural(tasks, 'slot')} for this long would leave too few for a reservation`);
	}

	released(placement: Placement): void {
		const hosts = new Set<number>();
		forEachHost(placement, host => hosts.add(host));
		this.say(2, `released hosts: ${this.hosts.formatBriefly([...hosts])}`);
	}

	/** The lines told, and how the attempt ended. */
	finish(placement: Placement | undefined): TraceLine[] {
		const {generated, tried} = this;
		const counts = `plans: ${generated} generated, ${tried} tried, ${generated - tried} not tried`;
		const {lines, leftOut} = this;
		if (leftOut > 0) lines.push([`  … ${plural(leftOut, 'line')} left out`]);
		if (placement) lines.push([`  placing ${plural(placement.tasks, 'task')}`]);
		return [...lines, [`  ${counts}${placement ? '' : '; no plan could be placed'}`]];
	}

	private get hosts() {
		return this.scheduler.cluster.resources.hosts;
	}

	private failedPlans(part: Part, tasks: number, view: View, count: number): void {
		this.tried += count;
		for (let number = 1; number <= Math.min(count, PLANS_SHOWN); number++) {
			const isBalanced = part.span === 'any' || part.span === 'balanced';
			const share = isBalanced ? Math.ceil(tasks / number) : smallestShare(part, tasks);
			this.say(2, this.planText(part, tasks, number));
			this.detail(() => this.hostLines(this.scheduler.takeCensus(part, tasks, share, view), tasks, share));
		}
		if (count > PLANS_SHOWN) this.say(2, `${plural(count - PLANS_SHOWN, 'more plan')} failed`);
	}

	/** What can fail a plan although its hosts were accepted one by one. */
	private rulesOverHosts({sameKeys, leadNeeds, sharedNeeds}: Part, view: View): string[] {
		const hostsAllowed = (need: PoolNeed) => plural(Math.floor(view.availableFor(need, 0) / need.amount), 'host');
		return [
			...(sameKeys ? [`same[] keeps a plan within one of ${plural(new Set(sameKeys).size, 'group')} of hosts`] : []),
			...leadNeeds.map(({resource, amount}) => `the first host must also have ${quantity(resource, amount)}`),
			...sharedNeeds.flatMap(need =>
				need.per === 'host' ? `shared ${need.resource} is enough for ${hostsAllowed(need)}` : [],
			),
		];
	}

	private planText(part: Part, tasks: number, number: number): string {
		const {span, spanSize} = part;
		if (span === 'block') return `plan ${number}  ${plural(tasks, 'task')} in blocks of ${spanSize}`;
		if (span === 'pack' || number > tasks) return `plan ${number}  ${plural(tasks, 'task')} packed`;
		const tile = largestShare(part, tasks);
		const hosts = span === 'ptile' ? Math.ceil(tasks / tile) : span === 'hosts' ? spanSize : number;
		const shareAt = (position: number) =>
			span === 'ptile' ? Math.min(tile, tasks - position * tile) : Math.ceil((tasks - position) / hosts);
		return `plan ${number}  ${sharesText(tasks, hosts, shareAt)}`;
	}

	private hostLines(census: HostsAlike[], tasks: number, share: number): string[] {
		const nearestFirst = ({verdict, lack}: HostsAlike) =>
			verdict === 'USABLE' ? 2 : lack ? lack.available / lack.asked : -1;
		census.sort((a, b) => nearestFirst(b) - nearestFirst(a) || b.hosts.length - a.hosts.length);
		const lines = census.slice(0, HOST_LINES_SHOWN).map(({verdict, lack, hosts}) => {
			const who = `${hosts.length === 1 ? 'host' : 'hosts'} ${this.hosts.formatBriefly(hosts)}`;
			if (verdict === 'USABLE') return `${who}  accepted for ${plural(share, 'task')}`;
			return `${who}  rejected: ${lack ? lackText(lack) : rejections[verdict as keyof typeof rejections]}`;
		});
		const others = census.slice(HOST_LINES_SHOWN).reduce((sum, {hosts}) => sum + hosts.length, 0);
		if (others > 0) lines.push(`${formatCount(others)} more rejected`);
		if (census[0]?.verdict === 'USABLE') lines.push(`no way to put all ${tasks} on the hosts accepted`);
		return lines;
	}

	private detail(lines: () => string[]): void {
		if (this.level === 'full' && this.lines.length < MOST_LINES) for (const line of lines()) this.say(3, line);
	}

	private say(depth: number, text: string, role?: TraceLine[1]): void {
		if (this.lines.length < MOST_LINES) this.lines.push(['  '.repeat(depth) + text, role]);
		else this.leftOut++;
	}
}
