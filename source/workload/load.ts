import {InputError} from '../base/errors.js';
import {withRealHosts} from '../formats/accounting/inferred.js';
import {isOverfull} from '../formats/accounting/peaks.js';
import {readWorkload} from '../formats/read.js';
import type {ClusterText} from '../formats/slurm/cluster/entry.js';
import type {ClusterFiles} from '../formats/slurm/cluster/sources.js';
import type {Progress} from '../io/open-input.js';
import {comparePositions} from '../model/events.js';
import {poolHosts, slotsOf} from '../model/pool.js';
import {asChosen, fitToPolicy} from '../model/record.js';
import type {Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {type Overrides, override} from './override.js';
import {changesJobs, takeWorkloadSettings, type WorkloadSettings, withChangedJobs} from './settings.js';
import {withWindow} from './window.js';

/** All that it takes to load a workload, as plain data that can be sent to a worker. */
export interface InputSpec extends Overrides, WorkloadSettings {
	/** `-` is standard input. Absent: the demo. */
	readonly path?: string;
	readonly format?: string;
	readonly columns?: string;
	readonly timeZone?: string;
	/** Files that describe the cluster; Slurm's own, and scenarios, whose keys go over those. */
	readonly clusters?: readonly string[];
}

/** The files that a spec names, read once, from which any number of workloads can be made. Plain data. */
export interface ReadInput {
	readonly spec: InputSpec;
	readonly files: ClusterFiles;
	/** Of `spec.clusters`, since a pipe cannot be read again for a stand-in. */
	readonly texts?: readonly ClusterText[];
	/** As its reader gave it. */
	readonly workload: Workload;
}

async function readClusters(spec: InputSpec, known?: ReadInput['texts']): Promise<Pick<ReadInput, 'files' | 'texts'>> {
	const {clusters = [], standIns = [], timeZone} = assigned(spec);
	if (clusters.length + standIns.length === 0) return {files: {}};
	const {clusterFilesOf, readClusterTexts} = await import('../formats/slurm/cluster/sources.js');
	const texts = known ?? (await readClusterTexts(clusters));
	return {texts, files: await clusterFilesOf(texts, await readClusterTexts(standIns), timeZone)};
}

/** A pool takes the place of the hosts. The rest of what the files say still holds. */
function withPool(files: ClusterFiles, {slots}: InputSpec): ClusterFiles {
	if (slots === undefined) return files;
	return {settings: {...files.slurm?.site, ...files.settings, hosts: poolHosts(slots), shared: {}}};
}

/** The spec with these after its own assignments, and those of the workload's settings in their fields. */
function assigned(spec: InputSpec, assignments: readonly string[] = []): InputSpec {
	return {...spec, ...takeWorkloadSettings([...(spec.settings ?? []), ...assignments])};
}

async function onCluster(
	workload: Workload,
	{slurm, settings}: ClusterFiles,
	spec: InputSpec,
	followsLog: boolean,
): Promise<Workload> {
	if (!slurm) return override(workload, settings, spec);
	const {withSlurmCluster} = await import('../formats/slurm/cluster/overlay.js');
	const laid = withSlurmCluster(workload, slurm, followsLog);
	const site = {...laid.site, ...settings};
	if (settings) (await import('../formats/scenario/site.js')).checkSite(site);
	// A snapshot's past stands, so it takes the cluster's settings and nothing else.
	const isSnapshot = workload.opensAt && !spec.fromStart;
	return override(isSnapshot ? workload : {...laid, site: workload.site}, site, spec);
}

export async function readInput(spec: InputSpec, onProgress?: (progress: Progress) => void): Promise<ReadInput> {
	const {files, texts} = await readClusters(spec);
	const {slurm, settings} = withPool(files, assigned(spec));
	const {path, format, columns, timeZone} = spec;
	if (path === undefined && (format ?? columns) !== undefined)
		throw new InputError('a format or columns are given, but no file to read: name one, or - for standard input');
	const cluster = slurm?.site.hosts ? {...slurm.site, ...settings} : settings;
	const workload =
		path === undefined
			? (await import('./demo/demo.js')).demoWorkload()
			: await readWorkload(path, {format, columns, timeZone, cluster, onProgress});
	return {spec, files, texts, workload};
}

/** The same input with these cluster files in place of its own. */
export async function withClusters(input: ReadInput, paths: readonly string[]): Promise<ReadInput> {
	if (paths.length === 0) return input;
	const spec = {...input.spec, slots: undefined, clusters: paths};
	return {...input, spec, ...(await readClusters(spec))};
}

const assigns = (key: string) => (assignment: string) => assignment.trim().split(/[\s.=]/)[0] === key;

/** The input as if `--set` had also been given each of these. Hosts that a stand-in brings take the place of a pool. */
export async function withSettings(input: ReadInput, assignments: readonly string[]): Promise<ReadInput> {
	const {settings = []} = input.spec;
	const spec = {...input.spec, settings: [...settings, ...assignments]};
	if (!assignments.some(assigns('cluster'))) return {...input, spec};
	const {files} = await readClusters(spec, input.texts);
	const hostsIn = ({slurm, settings}: ClusterFiles) => JSON.stringify(slurm?.site.hosts ?? settings?.hosts);
	if (hostsIn(files) === hostsIn(input.files)) return {...input, files, spec};
	const unpooled = [...settings.filter(text => !assigns('slots')(text)), ...assignments];
	return {...input, files, spec: {...spec, slots: undefined, settings: unpooled}};
}

/** Where it would only follow its log, and no policy is asked for: the input under `site` if it has one, else `easy`. */
export function asSimulation(input: ReadInput): ReadInput {
	const {spec, files, workload} = input;
	const {site, opensAt, interventions = []} = asChosen(workload);
	const past = interventions.filter(made => opensAt && !spec.fromStart && comparePositions(made, opensAt) < 0);
	const own: Site = Object.assign({}, site, ...past.map(({change}) => 'settings' in change && change.settings));
	if (spec.policy || (files.settings?.policy ?? own.policy) !== 'recorded') return input;
	const {scheduler} = {...own, ...files.slurm?.site, ...files.settings};
	return {...input, spec: {...spec, policy: scheduler || spec.settings?.some(assigns('scheduler')) ? 'site' : 'easy'}};
}

/**
 * What is asked for that a log's own starts cannot show, if anything. A machine may only say where the log is from,
 * unless the log says otherwise or does not fit it.
 */
export function departureOf({workload, files}: ReadInput, spec: InputSpec): string | undefined {
	if (changesJobs(spec)) return 'the changed jobs';
	if (spec.settings?.length || spec.standIns) return 'the changed settings';
	const {hosts} = withPool(files, spec).settings ?? {};
	if (!hosts) return undefined;
	const isResized = spec.slots && !workload.isClusterInferred && spec.slots !== slotsOf(workload.site.hosts);
	return isResized || isOverfull(workload.jobs, slotsOf(hosts)) ? 'a machine of this size' : undefined;
}

/** With every job of the file, those that its policy cannot replay too. */
async function wholeOf(input: ReadInput, assignments?: readonly string[]): Promise<Workload> {
	if (assignments?.some(assigns('cluster')))
		throw new InputError('cluster files cannot be varied; compare takes another with --with-cluster');
	const asked = assigned(input.spec, assignments);
	const policy = asked.settings?.findLast(assigns('policy'));
	const simulated = policy ? asked.policy : asSimulation({...input, spec: asked}).spec.policy;
	const departure = simulated !== asked.policy && departureOf(input, asked);
	const spec = departure ? {...asked, policy: simulated} : asked;
	const follows = policy
		? /=\s*recorded\s*$/.test(policy)
		: (spec.policy ?? asChosen(input.workload).site.policy) === 'recorded';
	const windowed = withWindow(asChosen(input.workload), spec.from, spec.to);
	const files = withPool(input.files, spec);
	const placed = await onCluster(windowed, files, spec, follows);
	const whole = withChangedJobs(
		(files.slurm?.site.hosts ?? files.settings?.hosts) ? withRealHosts(placed) : placed,
		spec,
	);
	if (!departure) return whole;
	const note = `Simulated under ${spec.policy}, since the log's own starts are not those of ${departure}.`;
	return {...whole, notes: [...whole.notes, note]};
}

/** The workload that `--set` with each of these assignments, after the input's own, would give. */
export async function workloadWith(input: ReadInput, assignments?: readonly string[]): Promise<Workload> {
	return fitToPolicy(await wholeOf(input, assignments));
}

export async function loadWhole(spec: InputSpec): Promise<Workload> {
	return wholeOf(await readInput(spec));
}

export async function loadWorkload(spec: InputSpec, onProgress?: (progress: Progress) => void): Promise<Workload> {
	return workloadWith(await readInput(spec, onProgress));
}
