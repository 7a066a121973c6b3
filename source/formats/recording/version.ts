import type {Site} from '../../model/site.js';

export const REPLAY_FORMAT = 'xce-replay';
export const REPLAY_VERSION = 2;

export const windowOpensText = ({policy}: Partial<Site>) => `policy=${policy}: the window opens`;

/** A recording has no field for what made a change of settings, and tells it by the change's text. */
export function originOf(settings: Partial<Site>, text: string) {
	if (text === windowOpensText(settings)) return {origin: 'window'} as const;
	return text.includes('=') ? {} : ({origin: 'cluster'} as const);
}
