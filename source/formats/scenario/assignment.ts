export const NO_SCHEDULER =
	'the site policy is the scheduler that a cluster is configured with, and none is given: add --cluster slurm.conf';

/** `KEY=VALUE`, taken apart without the YAML parser, which most runs never load. */
export interface Assignment {
	readonly text: string;
	/** All that stands before the `=`, such as `queues.normal.priority`; absent if it is no assignment. */
	readonly path?: string;
	/** The first step of the path. */
	readonly key: string;
	readonly value: string;
}

export function assignmentOf(text: string): Assignment {
	const [, path, value = ''] = /^\s*([^=]{1,500}?)\s*=(.*)$/s.exec(text) ?? [];
	return {text, path, key: path?.split('.')[0] ?? '', value};
}
