import type {Controller} from '../controller.js';
import {type Focus, paneNames} from '../layout.js';
import {focusOf, type ScreenState} from '../screen-state.js';
import {sheets} from '../sheets/list.js';
import type {Sheet} from '../sheets/sheet.js';
import type {PromptKind} from './prompt.js';

type Words = Partial<Record<Focus, string | false>>;

export interface Binding {
	readonly keys: readonly string[];
	readonly group: 'Replay' | 'Why it waits' | 'Look around' | 'The list of jobs' | 'Commands';
	/** For the help overlay and the manual. */
	readonly does: string;
	/** For the row of hints: the keys as shown, a word, and how long it holds its place as the row narrows. */
	readonly hint?: {
		readonly keys?: string;
		readonly word: string | Words | ((state: ScreenState) => Words);
		readonly rank: number;
	};
	readonly run: (controller: Controller, key: string) => void;
}

const inPanes = (word: string | false): Words => Object.fromEntries(paneNames.map(name => [name, word]));
/** Wherever the replay can be watched. */
const inViews = (word: string): Words => ({...inPanes(word), sheet: word});
const onABranch = (word: string, elsewhere?: Words) => (state: ScreenState) =>
	state.snapshot?.status.changes ? {...inPanes(word), ...elsewhere} : {};
const withJobs = (word: string) => (state: ScreenState) => ({pending: !!state.snapshot?.pending.total && word});

function leaveWords({zoomed, snapshot}: ScreenState): Words {
	const list = snapshot?.pending;
	const isNarrowed = !!list && (!!list.opened || !!list.filter || list.scope !== 'pending');
	return {...inPanes((zoomed || isNarrowed) && 'leave'), output: 'close', help: 'close', sheet: 'close'};
}

function hasSuggestions({snapshot}: ScreenState): boolean {
	const wait = snapshot?.job?.wait;
	return typeof wait === 'object' && !!wait.suggestions?.length;
}

function sheetBinding(sheet: Sheet): Binding {
	const {key, title, does, rank} = sheet;
	const name = title.toLowerCase();
	const word = (state: ScreenState) => ({hosts: name, pending: name, sheet: state.sheet !== sheet && name});
	return {keys: [key], group: 'Why it waits', does, hint: {word, rank}, run: c => c.toggleSheet(sheet)};
}

/** Every key outside the command line. The hints, the help overlay and the manual all come from here. */
export const keyTable: readonly Binding[] = [
	{
		keys: ['esc'],
		group: 'Look around',
		does: 'leave a view, zoom, group or filter',
		hint: {word: leaveWords, rank: 9},
		run: c => c.leave(),
	},
	{
		keys: ['space'],
		group: 'Replay',
		does: 'play or pause',
		hint: {word: ({snapshot}) => inViews(snapshot?.playback.mode === 'paused' ? 'play' : 'pause'), rank: 9},
		run: c => c.togglePlay(),
	},
	{
		keys: ['s'],
		group: 'Replay',
		does: 'step one round',
		hint: {word: inViews('step'), rank: 8},
		run: c => c.travel('step'),
	},
	{
		keys: ['n'],
		group: 'Replay',
		does: 'take the next event',
		hint: {word: inPanes('event'), rank: 1},
		run: c => c.travel('next'),
	},
	{
		keys: ['b'],
		group: 'Replay',
		does: 'go back one round',
		hint: {word: inViews('back'), rank: 7},
		run: c => c.travel('back'),
	},
	{
		keys: ['c'],
		group: 'Replay',
		does: 'continue at full speed',
		hint: {word: inPanes('continue'), rank: 4},
		run: c => c.travel('continue'),
	},
	{
		keys: ['+', '='],
		group: 'Replay',
		does: 'play faster',
		hint: {keys: '+-', word: inPanes('speed'), rank: 3},
		run: c => c.engine.changeSpeed(1),
	},
	{keys: ['-'], group: 'Replay', does: 'play slower', run: c => c.engine.changeSpeed(-1)},
	{
		keys: ['[', ']'],
		group: 'Replay',
		does: 'jump back, or on, by 5% of the replay',
		hint: {keys: '[ ]', word: inPanes('jump'), rank: 2},
		run: (c, key) => c.jump(key === '[' ? -5 : 5),
	},
	{
		keys: ['w'],
		group: 'Why it waits',
		does: 'list the longest waits of the whole replay',
		hint: {
			word: ({snapshot, size}) => ({
				pending: snapshot?.pending.scope !== 'longest' && (size.width < 100 ? 'waits' : 'longest waits'),
			}),
			rank: 8,
		},
		run: c => c.arrange('longest'),
	},
	{
		keys: ['t'],
		group: 'Why it waits',
		does: 'try what would help the job, on a branch',
		hint: {word: state => ({job: hasSuggestions(state) && !state.snapshot?.status.changes && 'try the fix'}), rank: 9},
		run: c => c.trySuggestion(),
	},
	{
		keys: ['d'],
		group: 'Why it waits',
		does: 'show who gains and loses on the branch',
		hint: {word: onABranch('diff'), rank: 9},
		run: c => c.run('diff'),
	},
	{
		keys: ['u'],
		group: 'Why it waits',
		does: 'drop the branch',
		hint: {word: onABranch('undo', {output: 'undo'}), rank: 9},
		run: c => c.travel('undo'),
	},
	...sheets.map(sheetBinding),
	{
		keys: ['tab', 'shift-tab'],
		group: 'Look around',
		does: 'next pane, previous pane',
		hint: {word: inPanes('pane'), rank: 6},
		run: (c, key) => c.cycleFocus(key === 'tab' ? 1 : -1),
	},
	{
		keys: ['down', 'j'],
		group: 'Look around',
		does: 'select or scroll down',
		hint: {
			keys: '↑↓',
			word: ({sheet}) => ({
				...inPanes('select'),
				sheet: sheet?.isPicture ? 'select' : 'scroll',
				output: 'scroll',
				help: 'scroll',
			}),
			rank: 5,
		},
		run: c => c.move(1, 'row'),
	},
	{keys: ['up', 'k'], group: 'Look around', does: 'select or scroll up', run: c => c.move(-1, 'row')},
	{keys: ['pagedown', 'ctrl-f'], group: 'Look around', does: 'a page down', run: c => c.move(1, 'page')},
	{keys: ['pageup', 'ctrl-b'], group: 'Look around', does: 'a page up', run: c => c.move(-1, 'page')},
	{keys: ['g', 'home'], group: 'Look around', does: 'to the top', run: c => c.move(-1, 'end')},
	{
		keys: ['G', 'end'],
		group: 'Look around',
		does: 'to the bottom',
		hint: {word: {rounds: 'follow', output: 'bottom'}, rank: 2},
		run: c => c.move(1, 'end'),
	},
	{
		keys: ['enter'],
		group: 'Look around',
		does: 'open or go to what is selected',
		hint: {
			word: state => ({
				...withJobs('open')(state),
				hosts: 'open',
				rounds: 'go there',
				job: state.scroll.job > 0 && 'go there',
			}),
			rank: 7,
		},
		run: c => c.open(),
	},
	{
		keys: ['z'],
		group: 'Look around',
		does: 'zoom the pane',
		hint: {word: ({sheet}) => ({...inPanes('zoom'), sheet: !sheet?.isPicture && 'zoom'}), rank: 3},
		run: c => c.toggleZoom(),
	},
	{
		keys: ['/'],
		group: 'The list of jobs',
		does: 'filter by words, or by a condition',
		hint: {word: {pending: 'filter'}, rank: 6},
		run: c => c.openPrompt('filter'),
	},
	{
		keys: ['v'],
		group: 'The list of jobs',
		does: 'group by reason, user, queue or request',
		hint: {word: withJobs('group'), rank: 5},
		run: c => c.arrange('group'),
	},
	{
		keys: ['o', 'O'],
		group: 'The list of jobs',
		does: 'sort by the next column, reverse the order',
		hint: {word: withJobs('sort'), rank: 5},
		run: (c, key) => c.arrange(key === 'o' ? 'sort' : 'reverse'),
	},
	{
		keys: ['a'],
		group: 'The list of jobs',
		does: 'list running, ended, all or pending jobs',
		hint: {word: {pending: 'other jobs'}, rank: 3},
		run: c => c.arrange('scope'),
	},
	{
		keys: [':'],
		group: 'Commands',
		does: 'type a command; :help lists them',
		hint: {word: 'command', rank: 8},
		run: c => c.openPrompt('command'),
	},
	{
		keys: ['?'],
		group: 'Commands',
		does: 'show or hide this help',
		hint: {word: 'help', rank: 10},
		run: c => c.toggleHelp(),
	},
	{
		keys: ['m'],
		group: 'Commands',
		does: 'turn the mouse off, to select text, or on',
		run: c =>
			c.toggleMouse({
				text: c.state.mouse ? 'The mouse selects text; m takes it back.' : 'The mouse is on.',
				failed: false,
			}),
	},
	{keys: ['ctrl-z'], group: 'Commands', does: 'suspend; fg brings it back', run: c => c.suspend(true)},
	{keys: ['ctrl-c'], group: 'Commands', does: 'stop a running replay; quit a stopped one', run: c => c.interrupt()},
	{keys: ['q'], group: 'Commands', does: 'quit', hint: {word: 'quit', rank: 10}, run: c => c.quit()},
];

/** For the help overlay and the manual. */
export const mouseTable = [
	['click', 'select, sort by a heading, or press a hint'],
	['double-click', 'open or go to it'],
	['wheel', 'scroll what is under the pointer'],
	['drag the header', 'travel along the timeline'],
	['shift-drag', 'select text, in most terminals'],
] as const;

export type Hint = readonly [keys: string, word: string, rank: number];

export const promptHints: Record<PromptKind, readonly Hint[]> = {
	command: [
		['enter', 'run', 1],
		['tab', 'complete', 1],
		['↑↓', 'history', 1],
		['esc', 'leave', 1],
	],
	filter: [
		['enter', 'keep', 2],
		['esc', 'leave', 2],
		['as in', 'ada, 812, or wait > 2h && tasks >= 64', 1],
	],
};

export function hintsFor(state: ScreenState): Hint[] {
	return keyTable.flatMap(({keys, hint}): Hint[] => {
		const words = typeof hint?.word === 'function' ? hint.word(state) : hint?.word;
		const word = typeof words === 'string' ? words : words?.[focusOf(state)];
		return hint && word ? [[hint.keys ?? keys[0], word, hint.rank]] : [];
	});
}
