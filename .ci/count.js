// Prints how many tests passed and failed in a vitest report, then what failed. A file that failed outside its tests
// counts as one.
import {readFileSync} from 'node:fs';
import {relative} from 'node:path';

const LINES_A_FAILURE = 12;

const {numPassedTests = 0, testResults = []} = JSON.parse(readFileSync(process.argv[2], 'utf8') || '{}');
const hasFailed = ({status}) => status === 'failed';
const failures = testResults.filter(hasFailed).flatMap(({name, message, assertionResults}) => {
	const tests = assertionResults.filter(hasFailed).map(test => [test.fullName, ...test.failureMessages].join('\n'));
	return (tests.length > 0 ? tests : [message]).map(text => `FAILED: ${relative('.', name)}: ${text}`);
});
console.log(`${numPassedTests} ${failures.length}`);
for (const text of failures) console.log(text.split('\n').slice(0, LINES_A_FAILURE).join('\n'));
