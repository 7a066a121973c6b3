import {InputError} from '../base/errors.js';
import {withRealHosts} from '../formats/accounting/inferred.js';
import {isOverfull} from '../formats/accounting/peaks.js';
import {readWorkload} from '../formats/read.js';
import {assignmentOf} from '../formats/scenario/assignment.js';
import type {ClusterText} from '../formats/slurm/cluster/entry.js';
import type {ClusterFiles} from '../formats/slurm/cluster/sources.js';
import type {Progress} from '../io/open-input.js';
import {comparePositions} from '../model/events.js';
import {poolHosts, slotsOf} from '../model/pool.js';
import {followsRecord, type PolicyName, type Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {asChosen, fitToPolicy} from './fit-to-policy.js';
import {type Overrides, override} from './override.js';
import {changesJobs, parseSettings, type WorkloadSettings, withChangedJobs} from './settings.js';
import {withWindow} from './window.js';

/** All that it takes to load a workload, as plain data that can be sent to a worker. */
export interface InputSpec extends Omit<Overrides, 'assignments'>, WorkloadSettings {
	/** `KEY=VALUE`, as typed. These go over the fields. */
	readonly settings?: readonly string[];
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
	/** As its reader gave it, under the policy that was chosen for it. */
	readonly workload: Workload;
}

/** A spec with its `--set` parsed. */
type Options = Omit<InputSpec, 'settings'> & Overrides;

function optionsOf({settings = [], ...spec}: InputSpec, more: readonly string[] = []): Options {
	return {...spec, ...parseSettings([...settings, ...more])};
}

async function readClusters({clusters = [], standIns = [], timeZone}: Options, known?: ReadInput['texts']) {
	if (clusters.length + standIns.length === 0) return {files: {} as ClusterFiles};
	const {clusterFilesOf, readClusterTexts} = await import('../formats/slurm/cluster/sources.js');
	const texts = known ?? (await readClusterTexts(clusters));
	return {texts, files: await clusterFilesOf(texts, await readClusterTexts(standIns), timeZone)};
}

/** A pool takes the place of the hosts. The rest of what the files say still holds. */
function withPool(files: ClusterFiles, {slots}: Options): ClusterFiles {
	if (slots === undefined) return files;
	return {settings: {...files.slurm?.site, ...files.settings, hosts: poolHosts(slots), shared: {}}};
}

export async function readInput(spec: InputSpec, onProgress?: (progress: Progress) => void): Promise<ReadInput> {
	const options = optionsOf(spec);
	const {files, texts} = await readClusters(options);
	const {slurm, settings} = withPool(files, options);
	const {path, format, columns, timeZone} = spec;
	if (path === undefined && (format ?? columns) !== undefined)
		throw new InputError('a format or columns are given, but no file to read: name one, or - for standard input');
	const cluster = slurm?.site.hosts ? {...slurm.site, ...settings} : settings;
	const workload =
		path === undefined
			? (await import('./demo/demo.js')).demoWorkload()
			: asChosen(await readWorkload(path, {format, columns, timeZone, cluster, onProgress}));
	return {spec, files, texts, workload};
}

/** The same input with these cluster files in place of its own. */
export async function withClusters(input: ReadInput, paths: readonly string[]): Promise<ReadInput> {
	if (paths.length === 0) return input;
	const spec = {...input.spec, slots: undefined, clusters: paths};
	return {...input, spec, ...(await readClusters(optionsOf(spec)))};
}

/** The input as if `--set` had also been given each of these. Hosts that a stand-in brings take the place of a pool. */
export async function withSettings(input: ReadInput, more: readonly string[]): Promise<ReadInput> {
	const {settings = []} = input.spec;
	const spec = {...input.spec, settings: [...settings, ...more]};
	if (!parseSettings(more).standIns) return {...input, spec};
	const {files} = await readClusters(optionsOf(spec), input.texts);
	const hostsIn = ({slurm, settings}: ClusterFiles) => JSON.stringify(slurm?.site.hosts ?? settings?.hosts);
	if (hostsIn(files) === hostsIn(input.files)) return {...input, files, spec};
	const unpooled = [...settings.filter(text => assignmentOf(text).key !== 'slots'), ...more];
	return {...input, files, spec: {...spec, slots: undefined, settings: unpooled}};
}

/** For an input that would only follow its log, with no policy asked for: `site` if it has a scheduler, else `easy`. */
function simulationPolicy({files, workload}: ReadInput, options: Options): PolicyName | undefined {
	const {site, opensAt, interventions = []} = workload;
	const past = interventions.filter(made => opensAt && !options.fromStart && comparePositions(made, opensAt) < 0);
	const own: Site = Object.assign({}, site, ...past.map(({change}) => 'settings' in change && change.settings));
	if (options.policy || !followsRecord({policy: files.settings?.policy ?? own.policy})) return undefined;
	const {scheduler} = {...own, ...files.slurm?.site, ...files.settings};
	return scheduler || options.assignments.some(({key}) => key === 'scheduler') ? 'site' : 'easy';
}

export function asSimulation(input: ReadInput): ReadInput {
	const policy = simulationPolicy(input, optionsOf(input.spec));
	return policy ? {...input, spec: {...input.spec, policy}} : input;
}

/**
 * What is asked for that a log's own starts cannot show, if anything. A machine may only say where the log is from,
 * unless the log says otherwise or does not fit it.
 */
export function departureOf({workload, files}: ReadInput, options: Options): string | undefined {
	if (changesJobs(options)) return 'the changed jobs';
	if (options.assignments.length > 0 || options.standIns) return 'the changed settings';
	const {hosts} = withPool(files, options).settings ?? {};
	if (!hosts) return undefined;
	const isResized = options.slots && !workload.isClusterInferred && options.slots !== slotsOf(workload.site.hosts);
	return isResized || isOverfull(workload.jobs, slotsOf(hosts)) ? 'a machine of this size' : undefined;
}

/** The options, and what follows from them for one input. */
interface Loading extends Options {
	readonly files: ClusterFiles;
	readonly followsLog: boolean;
	/** Why it is simulated, although no policy was asked for. */
	readonly departure?: string;
}

function loadingOf(input: ReadInput, more: readonly string[] = []): Loading {
	if (more.some(text => assignmentOf(text).key === 'cluster'))
		throw new InputError('cluster files cannot be varied; compare takes another with --with-cluster');
	const options = optionsOf(input.spec, more);
	const assigned = options.assignments.findLast(({key}) => key === 'policy')?.value.trim() as PolicyName | undefined;
	const simulation = assigned === undefined ? simulationPolicy(input, options) : undefined;
	const departure = simulation && departureOf(input, options);
	const policy = departure ? simulation : options.policy;
	const followsLog = followsRecord({policy: assigned ?? policy ?? input.workload.site.policy});
	return {...options, policy, followsLog, departure, files: withPool(input.files, options)};
}

async function onCluster(workload: Workload, loading: Loading): Promise<Workload> {
	const {slurm, settings} = loading.files;
	if (!slurm) return override(workload, settings, loading);
	const {withSlurmCluster} = await import('../formats/slurm/cluster/overlay.js');
	const laid = withSlurmCluster(workload, slurm, loading.followsLog);
	const site = {...laid.site, ...settings};
	if (settings) (await import('../formats/scenario/site.js')).checkSite(site);
	// A snapshot's past stands, so it takes the cluster's settings and nothing else.
	const isSnapshot = workload.opensAt && !loading.fromStart;
	return override(isSnapshot ? workload : {...laid, site: workload.site}, site, loading);
}

function withGivenHosts(workload: Workload, {files: {slurm, settings}}: Loading): Workload {
	return (slurm?.site.hosts ?? settings?.hosts) ? withRealHosts(workload) : workload;
}

function withDepartureNote(workload: Workload, {policy, departure}: Loading): Workload {
	const note = `Simulated under ${policy}, since the log's own starts are not those of ${departure}.`;
	return departure ? {...workload, notes: [...workload.notes, note]} : workload;
}

function withoutSpeedUps(workload: Workload): Workload {
	const without = process.env.XCE_SIM_WITHOUT?.split(',').flatMap(name => name.trim() || []);
	return without?.length ? {...workload, without} : workload;
}

/** What is done to the workload that was read, in order. `fitToPolicy` comes after these. */
const steps = [withWindow, onCluster, withGivenHosts, withChangedJobs, withDepartureNote, withoutSpeedUps];

/** With every job of the file, those that its policy cannot replay too. */
export async function wholeWorkload(input: ReadInput, more?: readonly string[]): Promise<Workload> {
	const loading = loadingOf(input, more);
	let {workload} = input;
	for (const step of steps) workload = await step(workload, loading);
	return workload;
}

/** The workload that `--set` with each of these assignments, after the input's own, would give. */
export async function workloadWith(input: ReadInput, more?: readonly string[]): Promise<Workload> {
	return fitToPolicy(await wholeWorkload(input, more));
}

export async function loadWorkload(spec: InputSpec, onProgress?: (progress: Progress) => void): Promise<Workload> {
	return workloadWith(await readInput(spec, onProgress));
}
