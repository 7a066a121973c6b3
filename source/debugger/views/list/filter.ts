import {compileCondition} from '../../../analysis/conditions.js';
import {findJobs} from '../../../model/job-ids.js';
import {isTrue} from '../../../request/evaluate.js';
import type {JobTest} from '../../pending-rows.js';
import type {Scene} from '../../scene.js';

/** Operators within brackets are part of a request, which is looked for as text. */
const isCondition = (text: string) => /[<>=!&|(]/.test(text.replace(/\[[^\]]*\]?/g, ''));

function wordTest({engine}: Scene, word: string, statusOf: (job: number) => string): JobTest {
	const {jobs} = engine.state;
	const named = findJobs(jobs, word);
	if (named.length > 0) return job => named.some(([from, to]) => from <= job && job < to);
	const [lower, upper] = [word.toLowerCase(), word.toUpperCase()];
	const profiles = jobs.profiles.map(({user, account, queue, request, command}) =>
		[user, account, queue, request, command].some(text => text.toLowerCase().includes(lower)),
	);
	const isNamed = (job: number) => jobs.title[job] > 0 && jobs.texts[jobs.title[job]].toLowerCase().includes(lower);
	// Only from its beginning, or the user "ed" would find every RESERVED job.
	return job => profiles[jobs.profile[job]] || isNamed(job) || (word.length > 2 && statusOf(job).startsWith(upper));
}

/** A condition; or else words, each of which is a job's id or is found in its name, user, queue, request, command or reason. */
export function compileFilter(scene: Scene, text: string, statusOf: (job: number) => string): JobTest {
	if (!isCondition(text)) {
		const tests = text.split(/\s+/).map(word => wordTest(scene, word, statusOf));
		return job => tests.every(test => test(job));
	}
	const condition = compileCondition(text, scene.engine);
	const moment = scene.moment();
	return job => {
		moment.job = job;
		return isTrue(condition.evaluate(moment));
	};
}
