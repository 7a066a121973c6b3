import {existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {onTestFinished} from 'vitest';
import {columnsOf, FIELD_END} from '../../../source/slurm/live/queries.js';

const recorded = name => readFileSync(`fixtures/slurm/mixed/${name}.txt`, 'utf8');

// It logs how it was called, then prints the answer that is named after it and after what it is to show.
const script = folder => `#!/bin/sh
name=\${0##*/}
echo "$name $*" >>${folder}/calls
export -p >${folder}/environment
for word; do [ "$last" = show ] && name=$name-$word; last=$word; done
[ -f ${folder}/$name.hook ] && . ${folder}/$name.hook
exec /bin/cat ${folder}/$name
`;

const printed = (rows, columns) =>
	rows.map(row => `${columns.map(column => (row[column] ?? '') + FIELD_END).join('')}\n`).join('');

function sacctRows(text) {
	const [header, ...lines] = text.trimEnd().split('\n');
	return lines.map(line => {
		const fields = line.replace('a|b', 'a\0b').replace('intel|amd', 'intel\0amd').split('|');
		return Object.fromEntries(header.split('|').map((column, at) => [column, fields[at].replace('\0', '|')]));
	});
}

/** What squeue says of the jobs that scontrol showed. */
function squeueRows(text) {
	return text
		.trimEnd()
		.split('\n')
		.map(line => {
			const field = key => new RegExp(`(?:^| )${key}=(.*?)(?= [\\w/:]+=|$)`).exec(line)?.[1];
			const tasks = field('ArrayTaskId');
			return {
				JobID: tasks ? `${field('ArrayJobId')}_${/^\d+$/.test(tasks) ? tasks : `[${tasks}]`}` : field('JobId'),
				User: field('UserId').split('(')[0],
				...Object.fromEntries(['Submit', 'Eligible', 'Start', 'End'].map(key => [key, field(`${key}Time`)])),
				...Object.fromEntries(
					['Account', 'Partition', 'QOS', 'NodeList', 'Reason', 'JobName', 'Dependency'].map(key => [key, field(key)]),
				),
				Timelimit: field('TimeLimit'),
				AllocTRES: field('TRES'),
				State: field('JobState'),
				Constraints: field('Features'),
			};
		});
}

/** Programs that answer as Slurm did in the recorded run `mixed`, with its times moved so that `moment` is now. */
export function fakeSlurm(moment) {
	const folder = mkdtempSync(join(tmpdir(), 'xce-sim-'));
	onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
	const path = name => join(folder, name);
	mkdirSync(path('bin'));
	for (const name of ['squeue', 'sacct', 'scontrol', 'sacctmgr', 'sshare'])
		writeFileSync(path(`bin/${name}`), script(folder), {mode: 0o755});
	const then = moment === 'end' ? 1_798_886_400 : Number.parseInt(recorded(`snapshots/${moment}/time`), 10);
	const shift = Math.floor(Date.now() / 1000) - then;
	const moved = time => new Date(Date.parse(`${time}Z`) + shift * 1000).toISOString().slice(0, 19);
	const answer = (name, text) => {
		writeFileSync(path('draft'), text.replace(/\d{4}-\d\d-\d\dT[\d:]{8}/g, moved));
		renameSync(path('draft'), path(name));
	};

	function moveTo(next) {
		const snapshot = name => recorded(`snapshots/${next === 'end' ? 't030' : next}/${name}`);
		const history = next === 'end' ? recorded('sacct-x-duplicates-since') : snapshot('sacct-x');
		answer('scontrol-node', snapshot('scontrol-node'));
		answer('scontrol-reservation', snapshot('scontrol-reservation'));
		answer('sacct', printed(sacctRows(history), columnsOf.history));
		answer('squeue', next === 'end' ? '' : printed(squeueRows(snapshot('scontrol-job')), columnsOf.queue));
	}

	for (const name of ['config', 'partition']) answer(`scontrol-${name}`, recorded(`scontrol-${name}`));
	for (const name of ['assoc', 'qos', 'event', 'reservation']) answer(`sacctmgr-${name}`, recorded(`sacctmgr-${name}`));
	answer('sshare', '');
	moveTo(moment);

	return {
		env: {PATH: path('bin'), TZ: 'UTC'},
		path,
		/** Seconds by which the recorded times were moved. */
		shift,
		moveTo,
		answer,
		/** Shell lines to run before an answer, such as `squeue` or `sacctmgr-qos`. */
		before: (name, lines) => answer(`${name}.hook`, lines),
		uninstall: name => rmSync(path(`bin/${name}`)),
		calls: () => (existsSync(path('calls')) ? readFileSync(path('calls'), 'utf8').trimEnd().split('\n') : []),
		environment: () => readFileSync(path('environment'), 'utf8'),
	};
}

export const failure = message => `echo '${message}' >&2; exit 1`;
export const NO_CONTROLLER = failure('slurm_load_jobs error: Unable to contact slurm controller (connect failure)');
