import {quoted} from '../base/text.js';
import type {Diagnosis} from '../model/diagnosis.js';
import {reasonsByName} from './reasons/list.js';
import type {Setting} from './reasons/shared/definition.js';

function loggedText({obstacles: {begin, depends, loggedReason}}: Diagnosis, {clock}: Setting): string {
	const cause = depends ? `: it depended on ${depends}` : loggedReason && `; its own reason is "${loggedReason}"`;
	return `The log says that it was ${begin > 0 ? `not eligible until ${clock(begin)}` : 'not eligible'}${cause}.`;
}

/** Why a job pends, in plain words and with the numbers. */
export function reasonSentence(diagnosis: Diagnosis, setting: Setting): string {
	if (diagnosis.obstacles.isFromLog) return loggedText(diagnosis, setting);
	const {queue, reason} = diagnosis;
	const where = queue && `Of its queues, it is nearest to starting in ${quoted(queue)}.`;
	return [where, ...reasonsByName[reason.main].sentences(diagnosis, setting)].filter(Boolean).join(' ');
}
