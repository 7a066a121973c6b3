import {Accounts} from '../../../model/accounts.js';
import type {JobProfile} from '../../../model/jobs.js';
import type {Account} from '../../../model/site.js';

const UNDECLARED_SHARES = 1;

/** The root, an account, or a user within an account. */
export class ShareNode {
	/** By name. */
	readonly children: ShareNode[] = [];
	/** The children as last sorted, which is nearly how they will sort next. */
	byLevel: ShareNode[] = [];
	/** Its part of the shares of all its siblings. */
	fraction = 1;
	/** These three are as of the last recomputation. An account's usage is that of all below it. */
	usage = 0;
	level = Infinity;
	factor = 1;

	constructor(
		readonly name: string,
		readonly shares: number,
		/** For a user: their place in `ShareTree.users`. Else −1. */
		readonly index = -1,
	) {}
}

export interface Association {
	/** The account and the user, which stay the same when the tree is made anew. */
	readonly key: string;
	readonly node: ShareNode;
	readonly initialUsage: number;
}

/** The declared accounts and users, and with one share each, any others that jobs name. */
export class ShareTree {
	readonly root = new ShareNode('', 1);
	readonly users: Association[] = [];
	/** The accounts and the root, each after those below it. */
	readonly upwards: ShareNode[];
	/** By profile: an index in `users`. */
	readonly userOf: Int32Array;
	private readonly accounts = new Map<string, {node: ShareNode; users: Map<string, number>}>();

	constructor(declared: readonly Account[], profiles: readonly JobProfile[]) {
		this.accounts.set('', {node: this.root, users: new Map()});
		for (const {name, shares} of declared)
			this.accounts.set(name, {node: new ShareNode(name, shares), users: new Map()});
		for (const {name, parent = '', users = {}} of declared) {
			this.account(parent).node.children.push(this.account(name).node);
			for (const [user, {shares, usage}] of Object.entries(users)) this.user(name, user, shares, usage);
		}
		const accounts = new Accounts(declared);
		this.userOf = Int32Array.from(profiles, profile => this.user(accounts.of(profile), profile.user));
		for (const {node} of this.accounts.values()) {
			// Sums of usage must not depend on the order in which a file happens to name people.
			node.children.sort((a, b) => (a.name === b.name ? a.index - b.index : a.name < b.name ? -1 : 1));
			node.byLevel = [...node.children];
			const total = node.children.reduce((sum, {shares}) => sum + shares, 0);
			for (const child of node.children) child.fraction = total > 0 ? child.shares / total : 0;
		}
		const downwards = [this.root];
		for (const {children} of downwards) for (const child of children) if (child.index < 0) downwards.push(child);
		this.upwards = downwards.reverse();
	}

	private account(name: string) {
		let account = this.accounts.get(name);
		if (!account) {
			account = {node: new ShareNode(name, UNDECLARED_SHARES), users: new Map()};
			this.accounts.set(name, account);
			this.root.children.push(account.node);
		}
		return account;
	}

	private user(accountName: string, name: string, shares = UNDECLARED_SHARES, initialUsage = 0): number {
		const account = this.account(accountName);
		const known = account.users.get(name);
		if (known !== undefined) return known;
		const node = new ShareNode(name, shares, this.users.length);
		account.users.set(name, node.index);
		account.node.children.push(node);
		this.users.push({key: JSON.stringify([accountName, name]), node, initialUsage});
		return node.index;
	}
}
