import * as z from 'zod';
import {scenarioSchema} from './read.js';

type Schema = z.core.JSONSchema.BaseSchema;

const value: Schema = {type: ['string', 'number', 'boolean']};
const values: Schema = {type: 'array', items: value};
const empty: Schema = {type: 'null'};

/** Adds other ways to write it, and keeps its description where editors look for it. */
function allow(schema: Schema, ...others: Schema[]): void {
	const {description, ...own} = schema;
	for (const key of Object.keys(own)) delete schema[key];
	schema.anyOf = [...(own.anyOf ?? [own]), ...others];
}

/** The scenario as people write it, for editors. */
export function scenarioJsonSchema(): Schema {
	// An empty tuple comes out as a list of no schemas, which draft 7 forbids.
	const mended = (_: string, node?: Schema) =>
		Array.isArray(node?.items) && node.items.length === 0 ? {type: 'array', maxItems: 0} : node;
	// The round trip parts the keys that share one definition.
	const schema = JSON.parse(JSON.stringify(z.toJSONSchema(scenarioSchema, {io: 'input', target: 'draft-7'}), mended));
	const {jobs, events, accounts, limits} = schema.properties;
	// The shorthands that are spelled out before the reader's own schema sees them.
	const {users} = accounts.items.properties;
	const {add} = events.items.properties;
	allow(users.additionalProperties, value, empty);
	allow(users, value, values);
	allow(add, structuredClone(add.items));
	allow(jobs.items.properties.depends, values);
	limits.items.additionalProperties = {
		description: 'A cap on the resource of this name.',
		type: ['string', 'number', 'null'],
	};
	// A key that is left empty counts as absent.
	const allowEmptyKeys = (node: Schema): void => {
		for (const child of Object.values(node)) if (child && typeof child === 'object') allowEmptyKeys(child as Schema);
		if (node.type !== 'object') return;
		for (const [key, child] of Object.entries(node.properties ?? {}))
			if (!node.required?.includes(key)) allow(child as Schema, empty);
	};
	allowEmptyKeys(schema);
	return {title: 'xce-sim scenario', ...schema};
}
