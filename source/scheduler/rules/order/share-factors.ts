import type {ShareNode} from './share-tree.js';

/** Drops the last 13 bits, so that equal usage ties however its sum was rounded on the way. */
function coarse(value: number): number {
	const spread = value * 8193;
	return Number.isFinite(spread) ? spread - (spread - value) : value;
}

/** From the users' usage, finds that of each account, and every level. An account comes after those below it. */
export function findLevels(accounts: readonly ShareNode[]): void {
	for (let index = 0; index < accounts.length; index++) {
		const {children} = accounts[index];
		let [total, earlier] = [0, 0];
		for (let at = 0; at < children.length; at++) {
			total += children[at].usage;
			earlier += children[at].earlierUsage;
		}
		accounts[index].usage = total;
		accounts[index].earlierUsage = earlier;
		for (let at = 0; at < children.length; at++) {
			const {fraction, usage, sharesParent} = children[at];
			if (sharesParent) children[at].level = Infinity;
			else children[at].level = fraction === 0 ? 0 : usage === 0 ? Infinity : coarse(fraction / (usage / total));
		}
	}
}

const highestFirst = (a: ShareNode, b: ShareNode) => (a.level === b.level ? 0 : a.level > b.level ? -1 : 1);

function isSorted(nodes: readonly ShareNode[]): boolean {
	for (let at = 1; at < nodes.length; at++) if (nodes[at].level > nodes[at - 1].level) return false;
	return true;
}

/** Ranks users by a walk of the tree, highest level first. */
export class FairTree {
	private unranked = 0;
	private rank = 0;
	/** Whether the next user shares the rank of the last. */
	private isTied = false;

	constructor(
		private readonly root: ShareNode,
		private readonly userCount: number,
	) {}

	assignFactors(): void {
		this.unranked = this.userCount;
		this.isTied = false;
		this.walk(this.root.byLevel);
	}

	/** Accounts that tie are walked as one, and a user who ties with them ranks with the best of their users. */
	private walk(siblings: ShareNode[]): void {
		if (!isSorted(siblings)) siblings.sort(highestFirst);
		for (let at = 0; at < siblings.length;) {
			const {level} = siblings[at];
			const unrankedBefore = this.unranked;
			let below: ShareNode[] | undefined;
			let isMerged = false;
			for (; at < siblings.length && siblings[at].level === level; at++) {
				const node = siblings[at];
				if (node.index >= 0) this.place(node);
				else if (below === undefined) below = node.byLevel;
				else {
					if (!isMerged) below = below.slice();
					isMerged = true;
					for (let child = 0; child < node.byLevel.length; child++) below.push(node.byLevel[child]);
				}
			}
			if (below !== undefined) this.walk(below);
			if (this.unranked < unrankedBefore) this.isTied = false;
		}
	}

	private place(user: ShareNode): void {
		if (!this.isTied) this.rank = this.unranked;
		user.factor = this.rank / this.userCount;
		this.unranked--;
		this.isTied = true;
	}
}

/** 2^(−effective usage / share), where a node's effective usage is its own, drawn towards its parent's by its fraction. */
export function assignClassicFactors(root: ShareNode, dampening: number): void {
	const total = Math.max(1, root.usage);
	const earlierTotal = Math.max(1, root.earlierUsage);
	const visit = (node: ShareNode, share: number, effective: number) => {
		node.factor = share === 0 ? 0 : coarse(Math.exp((-Math.LN2 * effective) / share / dampening));
		for (const child of node.children) {
			// Slurm works out the accounts before it adds the period's usage.
			const own = child.index < 0 ? child.earlierUsage / earlierTotal : child.usage / total;
			if (child.sharesParent) child.factor = node.factor;
			else visit(child, share * child.fraction, node === root ? own : own + (effective - own) * child.fraction);
		}
	};
	visit(root, 1, 0);
}
