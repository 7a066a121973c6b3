// Reads a sacct dump as a replay would, inferring its cluster, and stops there.

import {readSacct} from '../source/formats/slurm/sacct-read.ts';
import {withInput} from '../source/io/open-input.ts';

const {jobs} = await withInput(process.argv[2], readSacct);
console.log(`${jobs.count} jobs`);
