// Bundles the program and the library into dist/, dependencies included, so that they start without resolving a module tree.
import {chmod, rm, writeFile} from 'node:fs/promises';
import {resolve} from 'node:path';
import {build} from 'esbuild';
import {quickOutputForInk} from './ink-output.js';
import {inkTableForEsbuild} from './ink-table.js';
import {licenseText} from './licenses.js';
import {schemaText} from './schema.js';
import {oneCoreChunk, plainBuiltins} from './start-up.js';

const outdir = process.argv[2] ?? 'dist';

/** What every run needs. */
const core = ['run', 'command-line', 'help'].map(name => `source/commands/${name}.ts`);

const quickWidthForInk = {
	name: 'quick-width',
	setup(bundler) {
		bundler.onResolve({filter: /^string-width$/}, ({importer}) =>
			/node_modules.(ink|widest-line)\b/.test(importer) ? {path: resolve('source/dashboard/draw/width.ts')} : undefined,
		);
	},
};

const common = {
	bundle: true,
	splitting: true,
	format: 'esm',
	platform: 'node',
	target: 'node26',
	minifySyntax: true,
	minifyWhitespace: true,
	metafile: true,
	logLevel: 'warning',
};

await rm(outdir, {recursive: true, force: true});
const program = build({
	entryPoints: {
		cli: 'cli.tsx',
		'dashboard-worker': 'source/dashboard/worker/main.ts',
		'sweep-worker': 'source/sweep/worker.ts',
		'sweep-element': 'source/sweep/slurm/element.ts',
	},
	outdir,
	...common,
	define: {'process.env.NODE_ENV': '"production"', 'process.env.DEV': '""'},
	// Ink loads this only when DEV is set.
	external: ['react-devtools-core'],
	plugins: [plainBuiltins, oneCoreChunk(core), inkTableForEsbuild, quickWidthForInk, quickOutputForInk],
});
// Apart from the program, whose chunks it would otherwise cut into more.
const library = build({
	...common,
	entryPoints: ['source/library/index.ts'],
	outdir: `${outdir}/library`,
	plugins: [plainBuiltins],
});
const [schema, ...bundles] = await Promise.all([schemaText(), program, library]);
const inputs = bundles.flatMap(({metafile}) =>
	Object.values(metafile.outputs).flatMap(({inputs}) => Object.keys(inputs)),
);
await writeFile(`${outdir}/licenses.txt`, licenseText(inputs));
await writeFile(`${outdir}/scenario.schema.json`, schema);
await chmod(`${outdir}/cli.js`, 0o755);
