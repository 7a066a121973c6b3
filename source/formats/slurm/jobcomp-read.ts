import {forEachLine} from '../../io/lines.js';
import type {Input, Reading} from '../reader.js';
import {Field} from './sacct-columns.js';
import {RecordReader} from './sacct-records.js';

const fieldsByKey = new Map([
	['jobid', Field.Id],
	['userid', Field.User],
	['name', Field.Name],
	['jobstate', Field.State],
	['partition', Field.Partition],
	['timelimit', Field.Limit],
	['starttime', Field.Start],
	['endtime', Field.End],
	['nodelist', Field.NodeList],
	['nodecnt', Field.Nodes],
	['proccnt', Field.Cpus],
	['gres', Field.Gres],
	['tres', Field.RequestedTres],
	['account', Field.Account],
	['qos', Field.Qos],
	['reservationname', Field.Reservation],
	['cluster', Field.Cluster],
	['submittime', Field.Submit],
	['eligibletime', Field.Eligible],
]);

/** The name and the working directory may hold anything, keys too, so they are cut out by what stands round them. */
const freeText = /^(.*?) Name=(.*)( JobState=\S* Partition=.*?)(?: WorkDir=.*( ReservationName=.*))?$/i;

function valuesOf(line: string): Map<string, string> {
	const [, before = line, name = '', middle = '', after = ''] = freeText.exec(line) ?? [];
	const values = new Map([['name', name]]);
	for (const word of (before + middle + after).split(' ')) {
		const at = word.indexOf('=');
		if (at > 0) values.set(word.slice(0, at).toLowerCase(), word.slice(at + 1));
	}
	values.set('userid', values.get('userid')?.replace(/\(\d+\)$/, '') ?? '');
	if (Number(values.get('arrayjobid')) > 0)
		values.set('jobid', `${values.get('arrayjobid')}_${values.get('arraytaskid')}`);
	const leader = values.get('hetjobid') ?? values.get('packjobid');
	if (Number(leader) > 0) values.set('jobid', `${leader}+${values.get('hetjoboffset') ?? values.get('packjoboffset')}`);
	return values;
}

export async function readJobcomp(input: Input): Promise<Reading> {
	const reader = new RecordReader([...fieldsByKey.values()], input);
	const keys = [...fieldsByKey.keys()];
	let line = 0;
	await forEachLine(input.chunks, text => {
		line++;
		if (!/JobId=/i.test(text)) return;
		const values = valuesOf(text.trim());
		const texts = keys.map(key => values.get(key) ?? '');
		reader.readTexts(texts, line);
	});
	return reader.log.finish(input);
}
