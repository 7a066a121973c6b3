import {expect, test} from 'vitest';
import {parseCommandLine} from '../../source/commands/command-line.js';
import {commandHelp} from '../../source/commands/help.js';
import {subcommands} from '../../source/commands/table.js';

test.each(subcommands)('the help of $name fits 80 columns, and its examples are calls of it', command => {
	const help = commandHelp(command);
	expect(help.split('\n').filter(line => line.length > 80)).toEqual([]);
	for (const flag of command.flags) expect(help).toContain(`\n  --${flag} `);
	expect(command.examples.length).toBeGreaterThan(1);
	for (const example of command.examples) {
		const words = /xce-sim([^|)]*)/.exec(example)[1].split(' ').filter(Boolean);
		expect(parseCommandLine(words, () => true).command).toBe(command);
	}
});
