import type {Format} from '../reader.js';

/** LSF's `lsb.acct` and `lsb.events`. Its reader is loaded only when there is one to read. */
export const lsf: Format = {
	name: 'lsf',
	recognises: head => /^[ \t]*"[A-Z][A-Z_\d]+"[ \t]+"\d[\d.]*"[ \t]+\d/m.test(head),
	read: async input => (await import('./read.js')).readLsf(input),
};
