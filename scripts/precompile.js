// Node 20 can cache the bytecode of a script, but not of a module. So the core chunk's code is moved into a script, and
// the chunk runs that, from the bytecode that a small replay leaves here. On another Node it is compiled as usual.
import {execFileSync} from 'node:child_process';
import {readFile, writeFile} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';

const SAMPLE = 'fixtures/cases/engine/four-policies.swf';

/** Source text, for the name of the bytecode of the script at `$path`. */
const CACHE = "[$path, process.version, process.platform, process.arch].join('.')";

const runner = (script, parameters) => `
const {existsSync: $exists, readFileSync: $read} = process.getBuiltinModule('fs');
const $path = process.getBuiltinModule('url').fileURLToPath(new URL('${script}', import.meta.url));
const $options = {filename: $path, cachedData: $exists(${CACHE}) ? $read(${CACHE}) : undefined};
const $script = new (process.getBuiltinModule('vm').Script)($read($path, 'utf8'), $options);
const $all = $script.runInThisContext()(path => import(path), import.meta, ${parameters});
`;

const keepBytecode = `import {writeFileSync} from 'node:fs';
import vm from 'node:vm';
vm.Script = class extends vm.Script {
	constructor(text, {filename: $path}) {
		super(text, {filename: $path});
		process.on('exit', () => writeFileSync(${CACHE}, this.createCachedData()));
	}
};`;

/** `chunk` is as esbuild writes it: its imports, its code, and one list of exports. */
export async function precompile(chunk, program) {
	const [, imports, code, exports] = /^((?:import[^;]*;)*)(.*)export\{([\w$,]*)\};/s.exec(
		await readFile(chunk, 'utf8'),
	);
	const parameters = Array.from(imports.matchAll(/\{(.*?)\}/g), ([, names]) => names).join();
	const script = `${basename(chunk, '.js')}.script`;
	const body = code.replace(/\bimport\((?=")/g, () => '$import(').replaceAll('import.meta', () => '$meta');
	await writeFile(
		join(dirname(chunk), script),
		`(function($import,$meta,${parameters}){'use strict';${body};return{${exports}}})`,
	);
	await writeFile(chunk, `${imports}${runner(script, parameters)}export const {${exports}} = $all;\n`);
	const hook = `data:text/javascript,${encodeURIComponent(keepBytecode)}`;
	// V8 takes bytecode only under the flags that it was made with.
	execFileSync(process.execPath, ['--import', hook, program, 'run', SAMPLE], {env: {...process.env, NODE_OPTIONS: ''}});
}
