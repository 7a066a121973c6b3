import type {Format} from '../reader.js';

/** A recording or a snapshot. Its reader is loaded only when there is one to read. */
export const replay: Format = {
	name: 'replay',
	recognises: head => /^[ \t]*(?:\{[^\n]*)?"format"\s*:\s*"xce-replay"/m.test(head),
	read: async input => (await import('./read.js')).readReplay(input),
};
