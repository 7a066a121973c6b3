import type {Format} from '../reader.js';

/** A scenario. Its parser and schema are loaded only when there is one to read. */
export const yaml: Format = {
	name: 'yaml',
	recognises: head => /^[ \t]*(?:[#{[]|---(?!-)|- |["']?[\w-]+["']?[ \t]*:)/m.test(head),
	read: async input => (await import('./read.js')).readScenario(input),
};
