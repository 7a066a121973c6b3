import {setTimeout as sleep} from 'node:timers/promises';
import {spawn} from '@lydell/node-pty';
import xterm from '@xterm/headless';
import {program} from './program.js';

const PID_NOTICE = 7000;
const EXIT_NOTICE = 7001;
/**
 * A pseudo-terminal loses what is unread when its first process ends. So a shell outlives the program, and tells of
 * its end after its last output.
 */
const keeper = `trap : INT; exec 3>&2 2>/dev/null; (exec 2>&3 3>&- "$@"); printf '\\033]${EXIT_NOTICE};%s\\007' $?; read end`;

/** The built program in a pseudo-terminal, and the screen that a person would see. `shell` wraps its command line. */
export function openTerminal(args, {columns = 120, rows = 36, env = {}, shell = command => `exec ${command}`} = {}) {
	const terminal = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
	const script = `printf '\\033]${PID_NOTICE};%s\\007' $$; ${shell('"$@"')}`;
	const child = spawn(
		'/bin/sh',
		['-c', keeper, 'sh', '/bin/sh', '-c', script, 'sh', process.execPath, program, ...args],
		{
			name: 'xterm-256color',
			cols: columns,
			rows,
			env: {PATH: process.env.PATH, LANG: 'C.UTF-8', ...env},
		},
	);
	let written = '';
	let running = true;
	let pid = Number.NaN;
	child.onData(data => {
		written += data;
		terminal.write(data);
	});
	const close = () => {
		if (running) child.kill();
		running = false;
	};
	const onNotice = (notice, hear) =>
		terminal.parser.registerOscHandler(notice, text => {
			hear(Number(text));
			return true;
		});
	onNotice(PID_NOTICE, told => (pid = told));
	const exited = new Promise(resolve => {
		onNotice(EXIT_NOTICE, resolve);
		child.onExit(() => {
			running = false;
			resolve(undefined);
		});
	}).finally(close);
	const lines = () => {
		const buffer = terminal.buffer.active;
		return Array.from({length: terminal.rows}, (_, row) => buffer.getLine(buffer.baseY + row).translateToString(true));
	};
	const screen = () => lines().join('\n');

	return {
		terminal,
		/** Once the screen shows something. */
		get pid() {
			return pid;
		},
		exited,
		lines,
		screen,
		written: () => written,
		type: keys => child.write(keys),
		resize(newColumns, newRows) {
			terminal.resize(newColumns, newRows);
			child.resize(newColumns, newRows);
		},
		/** Waits until a whole frame holds a text, matches a pattern or passes a test, and returns it. */
		async see(wanted, seconds = 30) {
			const passes = typeof wanted === 'function' ? wanted : text => wanted.test?.(text) ?? text.includes(wanted);
			for (const deadline = Date.now() + seconds * 1000; ; await sleep(10)) {
				if (!terminal.modes.synchronizedOutputMode && passes(screen())) return screen();
				if (Date.now() > deadline) throw new Error(`The screen never showed ${wanted}:\n${screen()}`);
			}
		},
		close,
	};
}
