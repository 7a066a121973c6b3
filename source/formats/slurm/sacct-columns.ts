import {InputError} from '../../base/errors.js';

/** The columns that are read. */
export enum Field {
	Id,
	RawId,
	Cluster,
	Name,
	User,
	Uid,
	Account,
	Partition,
	Qos,
	Submit,
	Eligible,
	Start,
	End,
	Elapsed,
	ElapsedSeconds,
	Suspended,
	Limit,
	State,
	RequestedCpus,
	Cpus,
	RequestedNodes,
	Nodes,
	NodeList,
	RequestedMemory,
	RequestedTres,
	AllocatedTres,
	Gres,
	Licences,
	Constraints,
	SubmitLine,
	Reason,
	Reservation,
	Count,
}

export interface Column {
	readonly field?: Field;
	/** What its values look like, which settles whose a stray delimiter is. */
	readonly looks: RegExp;
	/** Whether a value may hold the delimiter. Where several could, the highest takes it. */
	readonly greed: number;
}

export const any = /^/;
const word = /^\S*$/;
const time = /^(?:\d{4}[-/]\d\d[-/]\d\d[T \d:.+Z-]*|\d{9,}|none|unknown|)$/i;
const duration = /^(?:[\d:.-]*|unlimited|partition_limit|invalid)$/i;
const count = /^[\d.]*[KMG]?$/;
const tres = /^(?:[\w/:.@-]+=[\w.:-]*(?:,[\w/:.@-]+=[\w.:-]*)*)?$/;
const id = /^\d+(?:[_+.][\w+.-]*|_\[[^\]]*\])?$/;

const column = (field: Field | undefined, looks: RegExp, greed = 0): Column => ({field, looks, greed});

/** By heading, in lower case. */
const columns = new Map<string, Column>(
	Object.entries({
		jobid: column(Field.Id, id, 1),
		jobidraw: column(Field.RawId, id),
		cluster: column(Field.Cluster, word),
		jobname: column(Field.Name, any, 3),
		user: column(Field.User, word),
		uid: column(Field.Uid, count),
		account: column(Field.Account, word),
		partition: column(Field.Partition, /^[\w.,+-]*$/, 1),
		qos: column(Field.Qos, word),
		submit: column(Field.Submit, time),
		eligible: column(Field.Eligible, time),
		start: column(Field.Start, time),
		end: column(Field.End, time),
		elapsed: column(Field.Elapsed, duration),
		elapsedraw: column(Field.ElapsedSeconds, count),
		suspended: column(Field.Suspended, duration),
		'timelimit timelimitraw': column(Field.Limit, duration),
		state: column(Field.State, /^[A-Z_+]*(?: by -?\d+)?$/i, 6),
		reqcpus: column(Field.RequestedCpus, count),
		'alloccpus ncpus': column(Field.Cpus, count),
		reqnodes: column(Field.RequestedNodes, count),
		'allocnodes nnodes': column(Field.Nodes, count),
		nodelist: column(Field.NodeList, /^(?:None assigned|(?:[\w.,-]|\[[\d,-]+\])*)$/, 5),
		reqmem: column(Field.RequestedMemory, /^[\d.]*[KMGTP]?[cn?]?$/),
		reqtres: column(Field.RequestedTres, tres, 5),
		alloctres: column(Field.AllocatedTres, tres, 5),
		'reqgres allocgres': column(Field.Gres, /^[\w:.,=/()-]*$/, 1),
		licenses: column(Field.Licences, /^[\w:.,@*-]*$/, 1),
		constraints: column(Field.Constraints, /^(?:[\w.:=*()[\]-]+(?:[&|,][\w.:=*()[\]-]+)*)?$/, 4),
		submitline: column(Field.SubmitLine, any, 4),
		reason: column(Field.Reason, any),
		reservation: column(Field.Reservation, any),
		'comment admincomment systemcomment extra workdir wckey container stdin stdout stderr': column(undefined, any, 2),
		flags: column(undefined, /^[A-Za-z,]*$/, 1),
		'exitcode derivedexitcode': column(undefined, /^(?:\d+:\d+)?$/),
		'gid priority ntasks associd dbindex cputimeraw': column(undefined, count),
		'cputime totalcpu usercpu systemcpu planned reserved': column(undefined, duration),
		group: column(undefined, any),
	}).flatMap(([names, value]) => names.split(' ').map(name => [name, value] as const)),
);

/** What XDMoD has sacct write, with no header. */
export const xdmodColumns =
	'jobid,jobidraw,cluster,partition,qos,account,group,gid,user,uid,submit,eligible,start,end,elapsed,exitcode,state,nnodes,ncpus,reqcpus,reqmem,reqtres,alloctres,timelimit,nodelist,jobname'.split(
		',',
	);

export function isFreeText({looks, greed}: Column): boolean {
	return greed > 0 && looks === any;
}

export function isHeading(name: string): boolean {
	return columns.has(name.toLowerCase());
}

/** With `mayBeCut`, a heading may have lost its end to a narrow column. */
export function columnNamed(heading: string, mayBeCut = false): Column {
	const name = heading.toLowerCase();
	const whole = mayBeCut && !columns.has(name) ? [...columns.keys()].find(known => known.startsWith(name)) : name;
	return (
		columns.get(whole ?? name) ??
		column(undefined, name.startsWith('tresusage') ? tres : any, +name.startsWith('tresusage'))
	);
}

const COMMAND =
	'sacct -a -X -P -D -S START -E END -o JobID,JobName,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,State,ReqTRES,AllocTRES,NodeList,Reason,Constraints,Reservation,SubmitLine';

export const sacctAdvice = `this gives all that is needed: ${COMMAND}`;

/** Refuses a set of columns from which no job can be made. */
export function checkColumns(given: readonly Column[], line?: number): void {
	const has = (...fields: Field[]) => given.some(({field}) => field !== undefined && fields.includes(field));
	const missing = [
		!has(Field.Id, Field.RawId) && 'JobID',
		!has(Field.Submit) && 'Submit',
		!has(Field.Elapsed, Field.ElapsedSeconds) && !(has(Field.Start) && has(Field.End)) && 'Elapsed (or Start and End)',
		!has(Field.RequestedCpus, Field.Cpus, Field.RequestedTres, Field.AllocatedTres) && 'ReqCPUS (or NCPUS or ReqTRES)',
	].filter(Boolean);
	if (missing.length > 0) throw new InputError(`no column for ${missing.join(', ')}; ${sacctAdvice}`, {line});
}
