// Bundler plugins that keep a short run short: most of one is Node finding and compiling modules.
import {readFile} from 'node:fs/promises';
import {isBuiltin} from 'node:module';
import {resolve} from 'node:path';

/** Importing one of Node's modules as ESM loads all that it could lead to, such as `fs/promises` for `fs`. */
export const plainBuiltins = {
	name: 'plain-builtins',
	setup(bundler) {
		bundler.onResolve({filter: /^(node:|[a-z_]+$)/}, ({path, kind}) =>
			isBuiltin(path) && kind !== 'dynamic-import' ? {path, namespace: kind, sideEffects: false} : undefined,
		);
		const builtin = path => `process.getBuiltinModule(${JSON.stringify(path)})`;
		bundler.onLoad({filter: /./, namespace: 'require-call'}, ({path}) => ({
			contents: `module.exports = ${builtin(path)};`,
		}));
		bundler.onLoad({filter: /./, namespace: 'import-statement'}, ({path}) => {
			const names = Object.keys(process.getBuiltinModule(path));
			const named = names.map(name => `export const ${name} = /* @__PURE__ */ Reflect.get(all, '${name}');`);
			return {contents: [`const all = ${builtin(path)};`, 'export default all;', ...named].join('\n')};
		});
	},
};

/**
 * The bundler makes a chunk for each set of lazy imports that share code, which cuts the engine into dozens. This has
 * every entry point and lazy import of ours share all of the files in `core`, so that it is one.
 */
export const oneCoreChunk = core => ({
	name: 'one-core-chunk',
	setup(bundler) {
		const imports = core.map(path => `import ${JSON.stringify(resolve(path))};`).join('');
		const entries = Object.values(bundler.initialOptions.entryPoints).map(path => resolve(path));
		bundler.onLoad({filter: /\.tsx?$/}, async ({path}) => {
			if (!entries.includes(path)) return undefined;
			return {contents: `${await readFile(path, 'utf8')}\n${imports}`, loader: 'default'};
		});
		bundler.onResolve({filter: /^\./}, async ({path, kind, resolveDir, importer}) => {
			if (kind !== 'dynamic-import' || importer.includes('node_modules')) return undefined;
			const found = await bundler.resolve(path, {kind: 'import-statement', resolveDir});
			return found.errors.length > 0 ? found : {path: found.path, namespace: 'lazy'};
		});
		bundler.onLoad({filter: /./, namespace: 'lazy'}, ({path}) => {
			const target = JSON.stringify(path);
			const contents = `${imports} import * as all from ${target}; export * from ${target}; export default ({...all}).default;`;
			return {contents, resolveDir: '.'};
		});
	},
});
