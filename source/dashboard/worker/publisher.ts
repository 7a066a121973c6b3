import {VIEWING_SHARE} from '../../debugger/views/viewer.js';

const GAP_MILLISECONDS = 100;
/** At full speed no one can follow the frames, and they slow the replay. */
const BUSY_GAP_MILLISECONDS = 200;
/** While the replay runs, drawing it takes this share of the screen's time, so that a key seldom waits behind a frame. */
const DRAWING_SHARE = 1 / 3;

/** Sends frames only when something has changed, one at a time, and about ten a second unless a key is waiting. */
export class Publisher {
	private wanted?: 'soon' | 'now';
	private notBefore = 0;
	private isSending = false;
	private timer?: NodeJS.Timeout;

	/** `send` settles when the screen has drawn the frame. */
	constructor(
		private readonly send: () => Promise<void>,
		private readonly isBusy: () => boolean,
	) {}

	changed(urgent: boolean): void {
		if (this.wanted && !urgent) return;
		this.wanted = urgent ? 'now' : 'soon';
		this.schedule();
	}

	private schedule(): void {
		clearTimeout(this.timer);
		if (this.isSending || !this.wanted) return;
		this.timer = setTimeout(
			() => this.publish(),
			this.wanted === 'now' ? 0 : Math.max(0, this.notBefore - performance.now()),
		);
	}

	private async publish(): Promise<void> {
		const began = performance.now();
		this.wanted = undefined;
		this.isSending = true;
		const sent = this.send();
		const viewing = performance.now() - began;
		await sent;
		const drawing = performance.now() - began - viewing;
		const gap = this.isBusy() ? BUSY_GAP_MILLISECONDS : GAP_MILLISECONDS;
		this.notBefore = began + Math.max(gap, viewing / VIEWING_SHARE, drawing / DRAWING_SHARE);
		this.isSending = false;
		this.schedule();
	}
}
