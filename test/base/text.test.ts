import {expect, test} from 'vitest';
import {didYouMean, nearest} from '../../source/base/nearest.js';
import {printable, quoted} from '../../source/base/text.js';

test('text cannot steer a terminal', () => {
	expect(printable('a\x1b[2J\n\x9b\u202eb')).toBe('a\\x1b[2J\\n\\x9b\\u202eb');
	expect(printable('Zoë 计算 🙂')).toBe('Zoë 计算 🙂');
	expect(quoted('x'.repeat(1000))).toBe(`"${'x'.repeat(60)}…"`);
});

test('a slip finds the word that was meant, and a stranger finds none', () => {
	const known = ['type', 'tasks', 'mem', 'runtime'];
	const found = ['tpye', 'taks', 'memory', 'RunTime', 'gpu'].map(word => nearest(word, known));
	expect(found).toEqual(['type', 'tasks', 'mem', 'runtime', undefined]);
	expect([didYouMean('taks', known), didYouMean('gpu', known)]).toEqual(['; did you mean "tasks"?', '']);
});
