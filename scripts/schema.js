import {build} from 'esbuild';

/** The scenario's JSON Schema, as text. Its source has enums, which Node cannot strip, so it is bundled first. */
export async function schemaText() {
	const {outputFiles} = await build({
		entryPoints: ['source/formats/scenario/json-schema.ts'],
		bundle: true,
		write: false,
		format: 'esm',
		platform: 'node',
	});
	const {scenarioJsonSchema} = await import(
		`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
	);
	return `${JSON.stringify(scenarioJsonSchema(), undefined, '\t')}\n`;
}
