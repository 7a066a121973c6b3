/** By long name. A switch has an empty value. */
export type Options = ReadonlyMap<string, string>;

const longNames: Readonly<Record<string, string>> = {
	a: 'array',
	b: 'begin',
	C: 'constraint',
	c: 'cpus-per-task',
	d: 'dependency',
	G: 'gpus',
	L: 'licenses',
	N: 'nodes',
	n: 'ntasks',
	p: 'partition',
	w: 'nodelist',
	x: 'exclude',
};

/** These take no value, or one only after `=`. */
const switches = new Set(
	`contiguous exact exclusive get-user-env hold ignore-pbs immediate kill-on-bad-exit label nice no-kill no-requeue
	no-shell overcommit overlap oversubscribe parsable preserve-env propagate pty quiet reboot requeue spread-job
	test-only unbuffered use-min-nodes verbose wait x11`.split(/\s+/),
);

const knownNames = [
	...Object.values(longNames),
	...`cpus-per-gpu gpus-per-node gpus-per-task gres mem mem-per-gpu ntasks-per-node reservation tasks-per-node time
	time-min`.split(/\s+/),
	...switches,
];

/** Slurm took the line, so a shortened name is the start of only one option. */
function inFull(name: string): string {
	return knownNames.includes(name) ? name : (knownNames.find(known => known.startsWith(name)) ?? name);
}

/** What later parts of a heterogeneous job take from the part before. */
const inherited = new Set(['begin', 'dependency', 'nice', 'no-requeue', 'reservation']);

/**
 * The options before the script, for each part of a heterogeneous job. Quotes are gone, so a value with spaces ends
 * them, unless `--wrap` is to come.
 */
export function optionsOf(command: string): Options[] {
	const [before, wrapped] = command.split(/\s--wrap\b/, 2);
	const words = before.split(/\s+/);
	let options = new Map<string, string>(/(?:^|\/)(?:srun|salloc)$/.test(words[0]) ? [['no-requeue', '']] : []);
	const parts = [options];
	for (let at = 1; at < words.length; at++) {
		const word = words[at];
		if (word === ':') {
			options = new Map([...options].filter(([name]) => inherited.has(name)));
			parts.push(options);
		} else if (!/^-[EHIKOQVWXZhklsuv]+$/.test(word)) {
			const [, long, assigned, short, attached] =
				/^--([\w-]+)(?:=(.*))?$|^-[EHOQVWXZhlsuv]*(\w)(.+)?$/.exec(word) ?? [];
			const name = long ? inFull(long) : (longNames[short] ?? short);
			if (name) options.set(name, assigned ?? attached ?? (switches.has(name) ? '' : (words[++at] ?? '')));
			else if (wrapped === undefined) break;
		}
	}
	return parts;
}
