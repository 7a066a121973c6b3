import type {State} from '../engine/state.js';
import type {Window} from '../model/site.js';

export interface PlacedWindow {
	readonly window: Window;
	covers(host: number): boolean;
}

/** The maintenance windows and advance reservations that are not over, by when they begin. */
export function windowsAhead({site, scheduler}: State, now: number): PlacedWindow[] {
	const ahead = site.maintenance?.filter(({to}) => to > now) ?? [];
	return ahead.sort((a, b) => a.from - b.from).map(window => ({window, covers: scheduler.isIn(window.hosts ?? '')}));
}

/** A test of whether a host is in one now. */
export function inWindowAt(state: State, now: number): (host: number) => boolean {
	const open = windowsAhead(state, now).filter(({window}) => window.from <= now);
	return host => open.some(({covers}) => covers(host));
}

/** `maintenance`, or `reserved for ada, physics`. */
export function windowPurpose({users = [], accounts = [], entry}: Window): string {
	if (entry && users.length + accounts.length === 0) return 'reserved';
	return users.length + accounts.length > 0 ? `reserved for ${[...users, ...accounts].join(', ')}` : 'maintenance';
}

export function windowName(window: Window): string {
	return window.name ? `${window.name} (${windowPurpose(window)})` : windowPurpose(window);
}
