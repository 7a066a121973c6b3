import type {RemotePlayer} from '../worker/connect.js';

/** Filters the list as the filter is typed. Keys that come faster than a long list can follow are taken together. */
export class DraftFilter {
	private wanted?: string;
	private isSending = false;

	constructor(
		private readonly player: RemotePlayer,
		private readonly before = '',
	) {}

	/** Without `text`, it has been given up. Half a condition is refused, and leaves the list as it is. */
	async show(text?: string): Promise<void> {
		this.wanted = text?.trim() ?? this.before;
		if (this.isSending && text !== undefined) return;
		this.isSending = true;
		while (this.wanted !== undefined) {
			const {wanted} = this;
			this.wanted = undefined;
			await this.player.filter(wanted, true);
		}
		this.isSending = false;
	}

	/** The filter has been entered. */
	drop(): void {
		this.wanted = undefined;
	}
}
