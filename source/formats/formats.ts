import {lsf} from './lsf/format.js';
import type {Format} from './reader.js';
import {replay} from './recording/format.js';
import {yaml} from './scenario/format.js';
import {jobcomp} from './slurm/jobcomp.js';
import {slurmJson} from './slurm/json.js';
import {sacct} from './slurm/sacct.js';
import {swf} from './swf/read.js';

/** The first that recognises a file reads it, so the less particular come later. */
export const formats: readonly Format[] = [replay, slurmJson, lsf, jobcomp, sacct, swf, yaml];
