import {finish} from '../../source/base/work.js';
import {Debugger} from '../../source/debugger/debugger.js';
import {loadWorkload} from '../../source/workload/load.js';
import {scratchFolder} from './scratch.js';

/** A debugger on a workload. `say` runs command lines, and returns what the last one printed. */
export function drive(workload) {
	let lines = [];
	const print = text => void lines.push(...[text].flat());
	const debug = new Debugger(workload, {print, warn: line => print(`warning: ${line}`), showsLog: true});
	const say = (...commands) => {
		for (const command of commands) {
			lines = [];
			finish(debug.execute(command));
		}
		return lines.join('\n');
	};
	return {debug, say};
}

/** Loads scenarios, given as text or as data, the way that a user's file is loaded. */
export function scenarioDriver() {
	const {write, path} = scratchFolder();
	const file = scenario => write('site.yaml', typeof scenario === 'string' ? scenario : JSON.stringify(scenario));
	const load = scenario => loadWorkload({path: file(scenario)});
	return {file, path, load, open: async scenario => drive(await load(scenario))};
}

/** Lines of a transcript without their clock, and with single spaces. */
export const logLines = text =>
	text.split('\n').map(line =>
		line
			.replace(/^( *[\d–]+) +\d\d:\d\d:\d\d /, '$1')
			.replace(/ +/g, ' ')
			.trim(),
	);
