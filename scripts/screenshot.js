// Draws the built dashboard, as a terminal shows it, into an SVG.
//   node scripts/screenshot.js [--size 120x36] [--light] [--out FILE] [--type KEYS]... [-- ARGUMENTS]
// Each --type is typed once the screen has come to rest; \r is Enter and \t is Tab.
import {writeFile} from 'node:fs/promises';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseArgs} from 'node:util';
import {build} from 'esbuild';

// The tests' terminal imports TypeScript by the names of its output, which Node cannot resolve.
const harness = new URL('../.cache/terminal.js', import.meta.url);
await build({
	entryPoints: ['test/support/terminal.ts'],
	outfile: '.cache/terminal.js',
	bundle: true,
	packages: 'external',
	platform: 'node',
	format: 'esm',
});
const {openTerminal} = await import(harness);

const {values: options, positionals} = parseArgs({
	allowPositionals: true,
	options: {
		size: {type: 'string', default: '124x36'},
		light: {type: 'boolean', default: false},
		out: {type: 'string', default: 'docs/dashboard.svg'},
		type: {type: 'string', multiple: true, default: [':until 5h\\r', 's']},
	},
});
const [columns, rows] = options.size.split('x').map(Number);
const cell = {width: 9, height: 18};
const margin = 12;
const palette = options.light
	? {back: '#ffffff', text: '#24292f', ansi: ['', '#cf222e', '#1a7f37', '#9a6700', '#0969da', '#8250df', '#1b7c83']}
	: {back: '#14171f', text: '#d5dae3', ansi: ['', '#f0717a', '#8fcf7a', '#e8bf6a', '#6cb0f5', '#c792ea', '#5fc9d6']};

// Fonts leave gaps between these, so they are drawn as a terminal draws them: [x, y, width, height] in a cell.
const [midX, midY] = [4, 9];
const boxes = {
	'─': [[0, midY, 9, 1]],
	'━': [[0, midY - 1, 9, 3]],
	'│': [[midX, 0, 1, 18]],
	'┃': [[midX - 1, 0, 3, 18]],
	'┏': [
		[midX - 1, midY - 1, 6, 3],
		[midX - 1, midY, 3, 9],
	],
	'┓': [
		[0, midY - 1, 6, 3],
		[midX - 1, midY, 3, 9],
	],
	'┗': [
		[midX - 1, midY - 1, 6, 3],
		[midX - 1, 0, 3, 9],
	],
	'┛': [
		[0, midY - 1, 6, 3],
		[midX - 1, 0, 3, 9],
	],
	'╭': [
		[midX + 1, midY, 4, 1],
		[midX, midY + 1, 1, 8],
	],
	'╮': [
		[0, midY, 4, 1],
		[midX, midY + 1, 1, 8],
	],
	'╰': [
		[midX + 1, midY, 4, 1],
		[midX, 0, 1, 9],
	],
	'╯': [
		[0, midY, 4, 1],
		[midX, 0, 1, 9],
	],
	'■': [[1, 5, 7, 9]],
	...Object.fromEntries(
		[...'▁▂▃▄▅▆▇█'].map((glyph, index) => [glyph, [[0, 18 - (index + 1) * 2.25, 9, (index + 1) * 2.25]]]),
	),
};

/** The cells of a row, with neighbours of one style together. */
function runsOf(line) {
	const runs = [];
	for (let column = 0; column < columns; column++) {
		const at = line.getCell(column);
		const colour = at.isFgPalette() ? palette.ansi[at.getFgColor()] : palette.text;
		const style = {colour, bold: at.isBold(), dim: at.isDim(), inverse: at.isInverse()};
		if (JSON.stringify(runs.at(-1)?.style) !== JSON.stringify(style)) runs.push({style, cells: []});
		runs.at(-1).cells.push({glyph: at.getChars() || ' ', x: column * cell.width});
	}
	return runs;
}

function draw({style: {colour, bold, dim, inverse}, cells}, y) {
	const paint = `fill="${inverse ? palette.back : colour}"${dim ? ' opacity=".55"' : ''}`;
	const shapes = cells.flatMap(({glyph, x}) =>
		(boxes[glyph] ?? []).map(([dx, dy, w, h]) => `M${x + dx} ${y + dy}h${w}v${h}h-${w}z`),
	);
	const words = [];
	let open = false;
	for (const {glyph, x} of cells) {
		const isText = glyph !== ' ' && !boxes[glyph];
		if (isText && open) words.at(-1).text += glyph;
		else if (isText) words.push({x, text: glyph});
		open = isText;
	}
	const escaped = text => text.replace(/[<>&]/g, character => `&#${character.charCodeAt(0)};`);
	const texts = words.map(({x, text}) => `<text x="${x}" y="${y + 14}">${escaped(text)}</text>`);
	return [
		inverse
			? `<path fill="${colour}" d="M${cells[0].x} ${y}h${cells.length * cell.width}v${cell.height}H${cells[0].x}z"/>`
			: '',
		shapes.length > 0 ? `<path ${paint} d="${shapes.join('')}"/>` : '',
		texts.length > 0 ? `<g ${paint}${bold ? ' font-weight="bold"' : ''}>${texts.join('')}</g>` : '',
	].join('');
}

const {NO_COLOR, XCE_SIM_ASCII} = process.env;
const session = openTerminal(positionals, {
	columns,
	rows,
	env: {NO_COLOR: NO_COLOR ?? '', XCE_SIM_ASCII: XCE_SIM_ASCII ?? ''},
});
try {
	await session.see('Pending');
	for (const keys of options.type) {
		session.type(keys.replaceAll('\\r', '\r').replaceAll('\\t', '\t'));
		for (let before; before !== session.written(); await sleep(1000)) before = session.written();
	}
	const buffer = session.terminal.buffer.active;
	const body = Array.from({length: rows}, (_, row) =>
		runsOf(buffer.getLine(row))
			.map(run => draw(run, row * cell.height))
			.join(''),
	);
	const [width, height] = [columns * cell.width + 2 * margin, rows * cell.height + 2 * margin];
	await writeFile(
		options.out,
		`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="'DejaVu Sans Mono',Menlo,'Liberation Mono','Courier New',monospace" font-size="15">
<title>The xce-sim dashboard</title>
<rect width="100%" height="100%" rx="8" fill="${palette.back}"/>
<g transform="translate(${margin} ${margin})">
${body.join('\n')}
</g>
</svg>
`,
	);
} finally {
	session.close();
}
