import {formatCount} from '../../base/units.js';
import type {JobTable} from '../../model/jobs.js';
import {jobInProse, userInProse, usersOf} from '../wording.js';
import type {Reason} from './shared/definition.js';
import {outlookText} from './shared/phrases.js';

function claimantsText(ahead: readonly number[], jobs: JobTable): string {
	if (ahead.length <= 1)
		return `${ahead.length === 0 ? 'a job' : jobInProse(jobs, ahead[0])}, which is ahead of it, has first claim`;
	const users = usersOf(jobs, ahead).filter(({user}) => user);
	const byUser = users.slice(0, 3).map(({user, jobs: count}) => `${formatCount(count)} of ${userInProse(user)}`);
	const whose = byUser.length > 0 ? ` (${byUser.join(', ')}${users.length > 3 ? ', …' : ''})` : '';
	return `${formatCount(ahead.length)} jobs ahead of it have first claim${whose}`;
}

export const priority: Reason = {
	nature: 'turn',
	glyph: '»',
	legend: {
		name: 'behind other jobs',
		color: '#6cc5b0',
		meaning: 'There was room, but jobs ahead had to start first.',
	},
	sentences: (diagnosis, setting) =>
		diagnosis.isRecorded
			? [`There is room now, but ${claimantsText(diagnosis.ahead, setting.jobs)}.`, outlookText(diagnosis, setting)]
			: [
					`There is room now, but ${jobInProse(setting.jobs, diagnosis.ahead[0])} is ahead of it and ${diagnosis.awaitsNextRound ? 'has just preempted; another round follows at once' : 'does not fit yet'}.`,
				],
};
