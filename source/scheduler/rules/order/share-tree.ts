import {Accounts} from '../../../model/accounts.js';
import type {JobProfile} from '../../../model/jobs.js';
import type {Account, Member} from '../../../model/site.js';

const UNDECLARED_SHARES = 1;

/** The root, an account, or a user within an account. */
export class ShareNode {
	/** By name. */
	children: ShareNode[] = [];
	/** The children as last sorted, which is nearly how they will sort next. */
	byLevel: ShareNode[] = [];
	/** Its part of the shares of all its siblings. */
	fraction = 1;
	/** For a user who has no shares of their own, and stands for their account. */
	sharesParent = false;
	/** The account that it is declared in, if that has handed it up to its own parent. */
	through = '';
	/** These four are as of the last recomputation. An account's usage is that of all below it. */
	usage = 0;
	/** Without what the running jobs added in the last period. */
	earlierUsage = 0;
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
			for (const [user, member] of Object.entries(users)) this.user(name, user, member);
		}
		const accounts = new Accounts(declared);
		this.userOf = Int32Array.from(profiles, profile => this.user(accounts.of(profile), profile.user));
		const handsUp = new Set(declared.filter(each => each.sharesParent).map(({name}) => this.account(name).node));
		const competing = (child: ShareNode): ShareNode[] => {
			if (!handsUp.has(child)) return [child];
			for (const below of child.children) below.through ||= child.name;
			return child.children.flatMap(competing);
		};
		for (const {node} of this.accounts.values()) {
			if (handsUp.has(node)) continue;
			node.children = node.children.flatMap(competing);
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

	private user(accountName: string, name: string, member: Member = {shares: UNDECLARED_SHARES}): number {
		const account = this.account(accountName);
		const known = account.users.get(name);
		if (known !== undefined) return known;
		const {shares, sharesParent = false, usage: initialUsage = 0} = member;
		const node = new ShareNode(name, sharesParent ? 0 : shares, this.users.length);
		node.sharesParent = sharesParent;
		account.users.set(name, node.index);
		account.node.children.push(node);
		this.users.push({key: JSON.stringify([accountName, name]), node, initialUsage});
		return node.index;
	}
}
