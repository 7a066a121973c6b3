import {compressHostList, expandHostList} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';
import type {JobTable} from '../../model/jobs.js';
import {gateOfLoggedReason} from '../../model/record.js';
import {limitScopes, type Site} from '../../model/site.js';
import {parseDependency} from '../../request/dependency.js';
import {parseExpression, parseQuantity} from '../../request/expression.js';
import {orderFields} from '../../request/order-rule.js';
import {parseRequest} from '../../request/request.js';
import {Aliases} from './aliases.js';
import {dependencyText, expressionText, requestText} from './respell.js';

const builtInFields = ['slots', 'mem', 'hname'];
/** The only names that are kept: those that every site has, and those that mean something to the engine. */
const commonWords = new Set(['gpu', 'normal', 'debug', 'pool', 'swp', 'tmp', 'true', 'false', ...builtInFields]);
const usualLimitNames = new Set(limitScopes.map(scope => `per-${scope}`));
/** The words that Slurm makes its own reasons of. */
const slurmReason =
	/^(?:None|Priority|Resources|Dependency|NeverSatisfied|Begin|Time|Jobs?|Array|Task|Limit|Held|User|Admin|Req|Nodes?|NotAvail|Down|Reservation|Licenses|Partition|Assoc|QOS|Grp|Max|Min|Per|Account|Cpu|CPU|Mem|Memory|GRES|Wall|Duration|Submit)+$/;

const isQuantity = (name: string) => /^[\d.]/.test(name) && parseQuantity(name, {sizes: true}) !== undefined;

function hostsIn(sites: readonly Partial<Site>[], tables: readonly JobTable[]): Set<string> {
	const declared = sites.flatMap(({hosts = []}) => hosts.map(({name}) => name));
	const recorded = tables.flatMap(({recordedHosts, texts}) => [...new Set(recordedHosts)].map(text => texts[text]));
	const hosts = new Set<string>();
	for (const list of new Set([...declared, ...recorded]))
		if (list) for (const host of expandHostList(list)) hosts.add(host);
	return hosts;
}

/** The new name for each old one. Whatever an expression can compare shares one table, so equal names stay equal. */
export class Renamer {
	private readonly names: Aliases;
	private readonly texts: Aliases;
	private readonly hostDigits: number;
	private readonly hostFields: ReadonlySet<string>;
	private readonly idNames: ReadonlySet<string>;
	private readonly lostNumbers = new Set<string>();
	private readonly requests = new Map<string, string>();

	constructor(sites: readonly Partial<Site>[], tables: readonly JobTable[]) {
		const hosts = hostsIn(sites, tables);
		const profiles = tables.flatMap(table => table.profiles);
		const declared = sites.flatMap(({shared, hosts = []}) => [
			shared,
			...hosts.flatMap(group => [group.resources, group.attributes]),
		]);
		this.hostFields = new Set([...builtInFields, ...declared.flatMap(fields => Object.keys(fields ?? {}))]);
		this.idNames = new Set(tables.flatMap(({names}) => names));
		const originals = [
			...[...hosts, ...this.hostFields, ...this.idNames],
			...profiles.flatMap(({user, account, queue, queues, qos, command, reservation, together}) => [
				user,
				account,
				queue,
				...queues.split(','),
				qos,
				command,
				reservation,
				together,
			]),
			...sites.flatMap(({scheduler}) => scheduler?.switches?.map(({name}) => name) ?? []),
			...tables.flatMap(({texts}) => texts),
		];
		this.names = new Aliases(originals);
		this.texts = new Aliases(originals);
		this.hostDigits = String(hosts.size).length;
		for (const host of hosts) this.host(host);
		for (const {user} of profiles) this.user(user);
	}

	private name(kind: string, name: string, field = kind, digits = 0): string {
		if (commonWords.has(name)) return name;
		if (isQuantity(name)) this.lostNumbers.add(field);
		return this.names.of(kind, name, digits);
	}

	readonly user = (name: string) => this.name('user', name);
	readonly account = (name: string) => this.name('account', name);
	/** SWF numbers its queues. */
	readonly queue = (name: string) => (/^\d\d?$/.test(name) ? name : this.name('queue', name));
	readonly qos = (name: string) => this.name('qos', name);
	readonly limit = (name: string) => (usualLimitNames.has(name) ? name : this.name('limit', name));
	readonly window = (name: string) => this.name('window', name);
	readonly networkSwitch = (name: string) => this.name('switch', name);
	private readonly host = (name: string) => this.name('host', name, 'hname', this.hostDigits);
	readonly hostList = (hosts: string) => hosts && compressHostList(expandHostList(hosts).map(this.host));
	/** A resource, an attribute or its value. One such as `80G` is compared as a size. */
	readonly term = (name: string) => (isQuantity(name) ? name : this.name('name', name));

	/** What has a weight, or a cap on its minutes. */
	readonly weighed = (name: string) => (name === 'hosts' || name === 'billing' ? name : this.term(name));

	/** Free text, which nothing compares. */
	private text(kind: string, text: string): string {
		return text && this.texts.of(kind, `${kind} ${text}`);
	}

	readonly title = (text: string) => this.text('job', text);
	readonly group = (text: string) => this.text('group', text);
	readonly command = (text: string) => this.text('command', text);
	/** `123+0` and `007` tell nothing. */
	readonly id = (name: string) => (/^[\d+_~,:[\]-]+$/.test(name) ? name : this.text('id', name));

	/** A hold is told from the reason, so it must read as one still. */
	readonly reason = (text: string): string => {
		if (slurmReason.test(text)) return text;
		return gateOfLoggedReason(text) === 'HELD' ? 'JobHeld' : this.text('reason', text);
	};

	readonly request = (text: string): string =>
		getOrInsert(this.requests, text, () =>
			requestText(parseRequest(text), {
				field: name => (this.hostFields.has(name) ? this.term(name) : undefined),
				word: this.term,
				nameFields: new Map([['hname', this.host]]),
				lostNumbers: new Set(this.lostNumbers.has('hname') ? ['hname'] : []),
			}),
		);

	readonly orderRule = (rule: string): string =>
		expressionText(parseExpression(rule), {
			field: name => orderFields.find(field => field === name),
			word: this.term,
			nameFields: new Map((['user', 'account', 'queue', 'qos'] as const).map(field => [field, this[field]])),
			lostNumbers: this.lostNumbers,
		});

	private readonly job = (spelling: string): string => {
		const [, base, indices = ''] = /^(.+?)(_?\[[\d,-]+\]|_\d+)?$/s.exec(spelling) ?? [];
		return this.idNames.has(spelling) ? this.id(spelling) : this.id(base) + indices;
	};

	readonly depends = (text: string) => text && dependencyText(parseDependency(text), this.job);
}
