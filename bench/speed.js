// npm run bench -- [NAME…] [--logs DIR] [--runs N]
// Times the built program beside the baseline. Exit status 1 means that a target was missed.
import {parseArgs} from 'node:util';
import {cases, unit} from './cases.js';
import {findLogs, inputsFrom, whereToGetLogs} from './logs.js';
import {fail, measure} from './programs.js';
import {startTable} from './table.js';

const USUAL_RUNS = 5;

const {values: options, positionals: words} = parseArgs({
	options: {logs: {type: 'string'}, runs: {type: 'string'}},
	allowPositionals: true,
});
if (options.runs !== undefined && !/^[1-9]\d*$/.test(options.runs)) fail('--runs takes a whole number above 0.');

const plain = text => text.toLowerCase().replace('×', 'x');
const chosen = cases.filter(({name}) => words.every(word => plain(name).includes(plain(word))));
if (chosen.length === 0) fail(`No case matches. The cases are:\n${cases.map(({name}) => `  ${name}`).join('\n')}`);

const prepare = inputsFrom(findLogs(options.logs));
const inputNamed = name => (name ? prepare(name) : {});
const median = numbers => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The commands take turns, so that a busy spell on the machine slows them alike. */
function measureInTurn(commands, runs = USUAL_RUNS) {
	const turns = Array.from({length: Number(options.runs ?? runs)}, () => commands.map(measure));
	return commands.map((_, index) => ({
		seconds: median(turns.map(turn => turn[index].seconds)),
		megabytes: Math.max(...turns.map(turn => turn[index].megabytes)),
	}));
}

const [{seconds: unitSeconds}] = measureInTurn([unit.command(inputNamed(unit.input))]);
console.log(
	`Node ${process.versions.node}. Median CPU seconds, user and system, and peak memory of the whole process.`,
);
console.log('A slowest case is the elapsed time of one action. The memory of a back is what history adds.');
console.log(`A unit, the baseline's time on ${unit.input} under easy, is ${unitSeconds.toFixed(3)} s.\n`);
const printRow = startTable({case: -32, seconds: 7, units: 6, MB: 5, against: 19, ratio: 7, target: -22, result: -6});

let anyStandIn = inputNamed(unit.input).standIn;
for (const {name, input, ours, against, target, megabytes, runs} of chosen) {
	const {standIn} = inputNamed(input);
	const [own, other] = measureInTurn(
		[ours(inputNamed(input)), against.command(inputNamed(against.input ?? input))],
		runs,
	);
	const ratio = own.seconds / other.seconds;
	const met = ratio <= target && own.megabytes < (megabytes ?? Infinity);
	printRow(
		standIn ? `${name} (stand-in)` : name,
		own.seconds.toFixed(3),
		(own.seconds / unitSeconds).toFixed(1),
		own.megabytes.toFixed(0),
		`${against.name} ${other.seconds.toFixed(3)}`,
		`${ratio.toFixed(2)}×`,
		[`${target}×`, megabytes && `${megabytes} MB`].filter(Boolean).join(', '),
		standIn ? '' : met ? 'met' : 'MISSED',
	);
	if (!met && !standIn) process.exitCode = 1;
	anyStandIn ||= standIn;
}
if (anyStandIn) console.log(`\nA stand-in is a generated log, to which the targets do not apply.\n${whereToGetLogs}`);
