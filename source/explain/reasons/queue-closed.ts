import {quoted} from '../../base/text.js';
import {profileOf} from '../../model/jobs.js';
import type {Reason} from './shared/definition.js';

export const queueClosed: Reason = {
	nature: 'stuck',
	glyph: '×',
	legend: {name: 'queue closed', color: '#9c6b4e', meaning: 'Its queue was down, or closed to its account or QOS.'},
	sentences: ({job, obstacles: {closure}}, {jobs}) => {
		const {queue, account, qos} = profileOf(jobs, job);
		const causes = {
			down: 'is down, and starts no job',
			account: `is closed to the account ${quoted(account)}`,
			qos: `is closed to the QOS ${quoted(qos)}`,
		};
		return [`The queue ${quoted(queue)} ${causes[closure ?? 'down']}.`];
	},
};
