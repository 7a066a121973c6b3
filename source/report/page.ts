import {parseHTML} from 'linkedom';
import {printable} from '../base/text.js';
import {style} from './style.js';

export const {document} = parseHTML('<html></html>');

/** Strings are always text, never markup. */
export type Content = string | Node | undefined | null | false | readonly Content[];

function nodesOf(content: Content): Node[] {
	if (!content) return [];
	if (typeof content === 'string') return [document.createTextNode(printable(content))];
	return Array.isArray(content) ? content.flatMap(nodesOf) : [content as Node];
}

/** `name` is a tag, with its classes after dots. */
export function element(name: string, ...content: Content[]): HTMLElement {
	const [tag, ...classes] = name.split('.');
	const made = document.createElement(tag);
	if (classes.length > 0) made.className = classes.join(' ');
	made.append(...nodesOf(content));
	return made;
}

export const paragraph = (...content: Content[]) => element('p', content);
export const note = (...content: Content[]) => element('p.note', content);
export const section = (title: string, ...content: Content[]) => element('section', element('h2', title), content);

/** The columns from `firstNumber` to `lastNumber` are set flush right. */
export function table(
	head: readonly string[],
	rows: readonly (readonly Content[])[],
	firstNumber = 1,
	lastNumber = Infinity,
): HTMLElement {
	const row = (tag: string, cells: readonly Content[]) =>
		element(
			'tr',
			cells.map((cell, column) => element(column >= firstNumber && column <= lastNumber ? `${tag}.number` : tag, cell)),
		);
	const body = rows.map(cells => row('td', cells));
	return element('div.scrolls', element('table', element('thead', row('th', head)), element('tbody', body)));
}

export function facts(rows: readonly (readonly [label: string, value: Content])[]): HTMLElement {
	return element(
		'dl',
		rows.map(([label, value]) => [element('dt', label), element('dd', value)]),
	);
}

/** An entry of a legend. */
export function swatch(color: string, label: string): HTMLElement {
	const square = element('i');
	square.setAttribute('style', `background:${color}`);
	return element('span.key', square, label);
}

/** What made a page. */
export interface Origin {
	readonly command: string;
	readonly inputs: readonly string[];
	readonly version: string;
}

export function page(title: string, subtitle: string, {command, inputs, version}: Origin, ...body: Content[]): string {
	const origin = facts([
		['command', element('code', command)],
		...inputs.map(input => ['input', input] as const),
		['made by', `xce-sim ${version}`],
	]);
	const main = element(
		'main',
		element('h1', title),
		element('p.subtitle', subtitle),
		body,
		section('How this page was made', origin),
	);
	return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${element('span', title).innerHTML}</title>
<style>${style}</style>
</head>
<body>${main.outerHTML}</body>
</html>
`;
}
