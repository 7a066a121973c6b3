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
	sentences: (diagnosis, setting) => {
		const {isRecorded, ahead, awaitsNextRound, setting: usedUp} = diagnosis;
		if (isRecorded)
			return [`There is room now, but ${claimantsText(ahead, setting.jobs)}.`, outlookText(diagnosis, setting)];
		const first = jobInProse(setting.jobs, ahead[0]);
		if (usedUp) return [`There is room now, but backfill does not get to it: ${usedUp} is used up at ${first}.`];
		const doing = awaitsNextRound ? 'has just preempted; another round follows at once' : 'does not fit yet';
		return [`There is room now, but ${first} is ahead of it and ${doing}.`];
	},
};
