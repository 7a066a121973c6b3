const anyHost = String.raw`\b(?:type|model)\s*==?\s*(?:any|local)\b`;
const anyHostTerm = String.raw`(?:\(\s*${anyHost}\s*\)|${anyHost})`;
/** Measured from minute to minute, and in no log. */
const loadIndex = /^-?(?:r15s|r1m|r15m|ut|pg|io|ls|it)$/;
const unmodelled = /\b(?:affinity|cu)\s*\[[^[\]]*\]/g;

const rewrites: readonly (readonly [RegExp, string])[] = [
	[new RegExp(String.raw`\s*&&\s*${anyHostTerm}|${anyHostTerm}\s*&&\s*`, 'g'), ''],
	[new RegExp(String.raw`^\s*${anyHostTerm}\s*$|select\s*\[\s*${anyHostTerm}\s*\]`, 'g'), ''],
	[new RegExp(anyHost, 'g'), '1'],
	[/span\s*\[\s*hosts\s*=\s*-1\s*\]/g, ''],
	// A count is logged as `1.00`.
	[/(=\s*\d+)\.0+\b/g, '$1'],
	[/[:,]\s*decay\s*=\s*0\b/g, ''],
	[unmodelled, ''],
];

function withoutLoadIndices(_: string, names: string): string {
	const kept = names.split(':').filter(name => !loadIndex.test(name.trim()));
	return kept.length > 0 ? `order[${kept.join(':')}]` : '';
}

/** A logged request, less what holds on every host. `isWhole` is false if it asked for what is not modelled. */
export function plainRequest(logged: string): {request: string; isWhole: boolean} {
	const request = rewrites
		.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), logged.replace(/\s+/g, ' '))
		.replace(/order ?\[([^[\]]*)\]/g, withoutLoadIndices)
		.replace(/ +/g, ' ')
		.trim();
	return {request, isWhole: logged.search(unmodelled) < 0};
}
