import {expect, test} from 'vitest';
import {parseCommandLine} from '../../source/commands/command-line.js';
import {inputSpecOf} from '../../source/commands/input.js';

const parse = (line, hasTerminal = false) => parseCommandLine(line.split(' ').filter(Boolean), () => hasTerminal);

test.each([
	['', true, 'dashboard'],
	['log.swf', true, 'dashboard'],
	['log.swf', false, 'run'],
	['log.swf --json', true, 'run'],
	['--policy fcfs repl log.swf', true, 'repl'],
])('%j, with a terminal %s, is %s', (line, hasTerminal, name) => {
	expect(parse(line, hasTerminal).command.name).toBe(name);
});

test('flags and arguments stay as typed', () => {
	const {call} = parse('run --set a=b 007 --jobs - --set=c=d --policy easy --policy FCFS --slots 8');
	expect(call.flags.jobs).toBe('-');
	expect(inputSpecOf(call)).toEqual({path: '007', policy: 'fcfs', slots: 8, settings: ['a=b', 'c=d'], clusters: []});
	expect(inputSpecOf(parse('run --slots 93,312').call).slots).toBe(93_312);
	expect(parse('run --json -').call.args).toEqual(['-']);
	expect(parse('run -- --odd.swf').call.args).toEqual(['--odd.swf']);
});

test.each([
	['rnu log.swf', 'did you mean "run"?'],
	['run --polcy easy', 'unknown option "--polcy"; did you mean "--policy"?'],
	['run -x', 'unknown option "-x"'],
	['repl --json', '--json is not an option of repl, but of run, why, sweep, compare, verify, attach'],
	['run a.txt --cluster slurm.conf qos.txt', '"qos.txt": --cluster takes one value, so give it again before each'],
	['a.txt why 6', 'the command comes first, as in xce-sim why FILE [JOB]'],
	['report a.txt march.html', 'the page to write comes after --out'],
	['run --timezone Europe/Berln', 'did you mean "Europe/Berlin"?'],
	['run --slots 1,24', '--slots must be a whole number'],
	['run --jobs', '--jobs needs a value'],
	['run --policy --json', '--policy needs a value'],
	['run a.swf b.swf', 'unexpected argument "b.swf"'],
	['run --policy eazy', 'did you mean "easy"?'],
	['run --slots 0', '--slots must be a whole number'],
	['run --slots -4', '--slots must be a whole number'],
	['run --slots 4 --cluster c.yaml', 'give one of them'],
])('%j is refused', (line, message) => expect(() => inputSpecOf(parse(line).call)).toThrow(message));
