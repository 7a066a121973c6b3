import {JobBuilder} from '../../model/job-builder.js';
import {type JobColumns, jobColumns} from '../../model/jobs.js';

/** Those that are an index in `texts`, and are written as the text. */
export const textColumns = ['recordedHosts', 'title'] as const;
const spelledOtherwise = ['id', 'element', 'profile', ...textColumns];
const plainJob = new JobBuilder(1);
plainJob.add(0, 0, 0, 0, Infinity, 1, 1);

/** The columns that a job's line holds by name, each with the value that it has when it is left out. */
export const plainColumns = (Object.keys(jobColumns) as (keyof JobColumns)[])
	.filter(name => !spelledOtherwise.includes(name))
	.map(name => ({name, absent: plainJob.columns[name][0]}));
