import type {Chunks} from '../io/lines.js';
import type {Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';

export interface Input {
	/** As the user spelled it, for messages. */
	readonly file: string;
	readonly chunks: Chunks;
	/** The unpacked size, to make room by; 0 if unknown. Only a hint. */
	readonly expectedBytes: number;
	/** A cluster that will replace the file's own, so that the file need not describe one. */
	readonly cluster?: Partial<Site>;
	/** The names of the columns of a log that has no header. */
	readonly columns?: string;
	/** The zone of times that carry none, known to `Intl`. Default: UTC. */
	readonly timeZone?: string;
}

export type Reading = Omit<Workload, 'name'>;

/** What a log tells of its site, besides its hosts. One with enough start times is followed, and not simulated. */
export function siteOfLog(hasStarts: boolean, hosts: Site['hosts']): Site {
	return {policy: hasStarts ? 'recorded' : 'easy', placement: 'pack', hosts, shared: {}, queues: []};
}

export interface Format {
	/** What `--format` calls it. */
	readonly name: string;
	/** Whether a file that starts with this text is meant to be one, sound or not. */
	recognises(head: string): boolean;
	read(input: Input): Promise<Reading>;
}
