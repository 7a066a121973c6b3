import {type Line, lineWidth, spaces, targetAt, widthOf, wrap} from '../draw/line.js';
import {Rows} from '../draw/rows.js';
import {type Hint, hintsFor, promptHints} from '../input/key-table.js';
import type {PromptState} from '../input/prompt.js';
import type {Layout} from '../layout.js';
import type {ScreenState} from '../screen-state.js';

const prompts = {command: ' (xce) ', filter: ' / '};

function draftLine({kind, text, cursor}: PromptState, width: number): Line {
	const before = [...text.slice(0, cursor)].slice(-width);
	while (widthOf(before.join('')) > width - prompts[kind].length - 3) before.shift();
	const [under = ' ', ...after] = text.slice(cursor);
	return [[prompts[kind], 'focus'], [before.join('')], [under, 'selected'], [after.join('')]];
}

/** As many hints as fit, in their own order; those of low rank go first. */
function hintLine(hints: readonly Hint[], width: number): Line {
	const line = hints.flatMap(
		([keys, word]): Line => [
			[` ${keys}`, 'focus', keys],
			[` ${word} `, 'faint', keys],
		],
	);
	if (lineWidth(line) <= width) return line;
	const least = hints.reduce((a, b) => (b[2] <= a[2] ? b : a));
	return hintLine(
		hints.filter(hint => hint !== least),
		width,
	);
}

/** Two rows if it is fresh and too long for one. The second takes the place of the hints. */
function messageLines({message}: ScreenState, width: number): Line[] {
	const {text = '', failed, isFresh} = message ?? {};
	const [first, ...rest] = isFresh ? wrap(text, width - prompts.command.length - 1) : [text];
	const tone = failed ? 'bad' : 'plain';
	const below: Line[] = rest.length > 0 ? [[[spaces(prompts.command.length) + rest.join(' '), tone]]] : [];
	return [
		[
			[prompts.command, 'faint'],
			[first, tone],
		],
		...below,
	];
}

/** The keys of the hint in that column. */
export function hintAt(state: ScreenState, width: number, column: number): string | undefined {
	return targetAt(messageLines(state, width)[1] ?? hintLine(hintsFor(state), width), column)?.toString();
}

export function Footer({layout, state}: {layout: Layout; state: ScreenState}) {
	const {prompt: draft} = state;
	const completions = draft?.completions ?? [];
	const {width} = layout.prompt;
	const hints = draft ? promptHints[draft.kind] : hintsFor(state);
	const [prompt, runOn] = draft ? [draftLine(draft, width)] : messageLines(state, width);
	const below: Line = completions.length > 1 ? [[` ${completions.join('  ')}`, 'accent']] : hintLine(hints, width);
	return (
		<>
			<Rows area={layout.prompt} lines={[prompt]} />
			<Rows area={layout.hints} lines={[runOn ?? below]} />
		</>
	);
}
