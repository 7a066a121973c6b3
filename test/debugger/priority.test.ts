import {expect, test} from 'vitest';
import {scenarioDriver} from '../support/scenario-driver.js';

const {open} = scenarioDriver();
const scenario = `
hosts: [{name: n1, slots: 4}]
priority: {weights: {age: 900, fairshare: 10000, size: 500}, halfLife: 0, maxAge: 1h}
accounts:
  - {name: physics, shares: 60, users: {ada: {shares: 1}, bo: {shares: 1, usage: 3600}}}
  - {name: theory, parent: physics, shares: 2, users: [cy]}
  - {name: biology, shares: 40, users: {di: {usage: 1200}}}
jobs:
  - {id: 1, user: ada, tasks: 4, runtime: 1000}
  - {id: 2, user: ada, submit: 10, tasks: 4, runtime: 100}
  - {id: 3, user: bo, submit: 20, tasks: 2, runtime: 100}
  - {id: 4, user: cy, submit: 30, tasks: 4, runtime: 100, array: 1-3}
  - {id: 5, user: bo, submit: 40, tasks: 4, runtime: 100}
`;

test('info shares draws the tree, and draws it the same after going back', async () => {
	const {say} = await open(scenario);
	const tree = say('until 10m', 'info shares');
	expect(tree.split('\n').slice(0, -1)).toEqual([
		'ACCOUNT OR USER  SHARES  SHARE   USAGE  USED    LEVEL     FACTOR',
		'biology          40      40.0%   1,200  16.7%   2.4',
		'└─ di            1       100.0%  1,200  100.0%  1         1.000000',
		'physics          60      60.0%   6,000  83.3%   0.72',
		'├─ theory        2       50.0%   0      0.0%    ∞',
		'│  └─ cy         1       100.0%  0      0.0%    ∞         0.750000',
		'├─ ada           1       25.0%   2,400  40.0%   0.625     0.500000',
		'└─ bo            1       25.0%   3,600  60.0%   0.416667  0.250000',
	]);
	expect(say('continue', 'goto 10m', 'info shares')).toBe(tree);
});

test('info job and trace break a priority into its factors', async () => {
	const {say} = await open(scenario);
	expect(say('until 10m', 'info job 3')).toContain(`
  Computed priority: 2,895
    age: 145 (900 × 0.161)
    fairshare: 2,500 (10,000 × 0.25)
    size: 250 (500 × 0.5)
  Ahead on fairshare: 4 jobs: 2 4[1-3]
  Ahead on size: 1 job: 5
`);
	expect(say('trace 3')).toContain('priority 2,895  age 145 (900 × 0.161)  fairshare 2,500');
});

test('a job falls behind once its user has used more than another', async () => {
	const {say} = await open(scenario);
	expect(say('until 10m', 'info job 2')).not.toMatch(/Ahead.*jobs?:.* 3\b/);
	expect(say('until 1001', 'info job 2')).not.toMatch(/Ahead.*jobs?:.* 3\b/);
	expect(say('until 20m', 'info job 2')).toMatch(/Ahead on fairshare.*jobs?:.* 3\b/);
});

test('a rule shows the fields that it read', async () => {
	const {say} = await open(`order: wait / runtime - tasks\n${scenario}`);
	const report = say('until 40', 'info job 2');
	expect(report).toContain('Computed priority: -3.7 by wait / runtime - tasks\n    wait: 30\n    runtime: 100\n');
	expect(report).toContain('Ahead on the order expression: 1 job: 3');
});
