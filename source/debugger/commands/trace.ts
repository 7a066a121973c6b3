import {formatCount} from '../../base/units.js';
import {type TraceLevel, traceText} from '../../explain/trace.js';
import {jobName} from '../../model/job-ids.js';
import {jobOf, jobsOf, nothing, wholeNumber} from '../arguments.js';
import type {Command} from '../command.js';
import {firstWord} from '../command-line.js';
import type {Debugger} from '../debugger.js';

function switchOn(debug: Debugger, which: string, level: TraceLevel): void {
	const {tracing, console} = debug;
	const isAll = which === '' || which === 'all' || tracing.jobs === 'all';
	const jobs = which === '' || which === 'all' ? [] : jobsOf(debug, which);
	tracing.jobs = isAll ? 'all' : [...(tracing.jobs as typeof jobs), ...jobs];
	tracing.level = level;
	console.print(`tracing ${isAll ? 'all jobs' : which} at level ${level}`);
}

export const trace: Command = {
	name: 'trace',
	usage: 'JOB [round N] [summary] | on all|JOB [summary] | off',
	summary: 'What the scheduler tried for a job in this round or an earlier one; or in every round from now on',
	examples: ['trace 212', 'trace 212 round 500 summary', 'trace on 212'],
	group: 'Look',
	run(debug, line) {
		const [, text, level = 'full'] = /^(.*?)(?:\s+(?:level\s+)?(summary|full))?$/s.exec(line) as RegExpExecArray;
		const [word, rest] = firstWord(text);
		const {engine, timeline, console, tracing} = debug;
		if (word === 'on') return switchOn(debug, rest, level as TraceLevel);
		if (word === 'off') {
			nothing(rest);
			tracing.jobs = [];
			return console.print('tracing off');
		}
		const job = jobOf(debug, word);
		const name = jobName(engine.state.jobs, job);
		const round = wholeNumber(rest.replace(/^round\s*/, ''), 'a round', engine.round);
		if (round === 0 || round > engine.round)
			return console.print(`round ${formatCount(round || 1)} has not been held yet: step first`);
		const turn = timeline.turnOf(job, level as TraceLevel, round);
		if (turn) return console.print(traceText(turn.trace));
		console.print(`job ${name} was not pending in round ${formatCount(round)}`);
		const {attempt} = timeline.outcomes.statusOf(job);
		if (!attempt || rest) return;
		console.print(
			traceText(timeline.turnOf(job, level as TraceLevel, timeline.roundThatStarted(job, attempt.start))?.trace),
		);
	},
};
