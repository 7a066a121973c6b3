import type {JobClass} from '../queue/job-class.js';
import type {Refusal} from '../verdict.js';
import {Next, Walker} from './pass.js';

/** Starts jobs until one does not fit, which holds up all behind it. */
export class StrictPass extends Walker {
	refused(_jobClass: JobClass, _job: number, {kind}: Refusal): Next {
		return kind === 'skipped' ? Next.OtherJobs : Next.Stop;
	}
}
