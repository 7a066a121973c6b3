import type {Controller} from '../controller.js';
import {type Focus, paneNames} from '../layout.js';
import {focusOf, type ScreenState} from '../screen-state.js';
import {sheets} from '../sheets/list.js';
import type {Sheet} from '../sheets/sheet.js';
import type {PromptKind} from './prompt.js';

/** A hint's word, by what has the focus. Elsewhere there is no hint. */
type Words = Partial<Record<Focus, string | false>>;

export interface Binding {
	readonly keys: readonly string[];
	readonly group: 'Replay' | 'Why it waits' | 'Look around' | 'The list of jobs' | 'Commands';
	/** For the help overlay and the manual. */
	readonly does: string;
	readonly hint?: {
		/** The keys as the row of hints shows them, if that is not the first. */
		readonly keys?: string;
		readonly word: string | Words | ((state: ScreenState) => Words);
		/** When the row is too narrow, hints of low rank are left out first. */
		readonly rank: number;
	};
	readonly run: (controller: Controller, key: string) => void;
}

const inPanes = (word: string | false): Words => Object.fromEntries(paneNames.map(name => [name, word]));
/** Wherever the replay can be watched. */
const inViews = (word: string): Words => ({...inPanes(word), sheet: word});
const onABranch = (word: string, elsewhere?: Words) => (state: ScreenState) =>
	state.frame?.status.changes ? {...inPanes(word), ...elsewhere} : {};
const withJobs = (word: string) => (state: ScreenState) => ({pending: !!state.frame?.pending.total && word});

function leaveWords({zoomed, frame}: ScreenState): Words {
	const list = frame?.pending;
	const isNarrowed = !!list && (!!list.opened || !!list.filter || list.scope !== 'pending');
	return {...inPanes((zoomed || isNarrowed) && 'leave'), output: 'close', help: 'close', sheet: 'close'};
}

const playWords = ({frame}: ScreenState) => inViews(frame?.playback.mode === 'paused' ? 'play' : 'pause');
const zoomWords = ({sheet}: ScreenState): Words => ({...inPanes('zoom'), sheet: !sheet?.isPicture && 'zoom'});

function longestWords({frame, size}: ScreenState): Words {
	return {pending: frame?.pending.scope !== 'longest' && (size.width < 100 ? 'waits' : 'longest waits')};
}

function tryWords({frame}: ScreenState): Words {
	const wait = frame?.job?.wait;
	return {job: typeof wait === 'object' && !!wait.suggestions?.length && !frame?.status.changes && 'try the fix'};
}

function arrowWords({sheet}: ScreenState): Words {
	return {...inPanes('select'), sheet: sheet?.isPicture ? 'select' : 'scroll', output: 'scroll', help: 'scroll'};
}

function enterWords(state: ScreenState): Words {
	return {...withJobs('open')(state), hosts: 'open', rounds: 'go there', job: state.scroll.job > 0 && 'go there'};
}

/** Makes the bindings of one section of the help. `keys` are separated by spaces. */
const bindingsIn =
	(group: Binding['group']) =>
	(keys: string, does: string, run: Binding['run'], hint?: Binding['hint']): Binding => ({
		keys: keys.split(' '),
		group,
		does,
		run,
		hint,
	});
const replay = bindingsIn('Replay');
const why = bindingsIn('Why it waits');
const around = bindingsIn('Look around');
const jobs = bindingsIn('The list of jobs');
const general = bindingsIn('Commands');

const hint = (rank: number, word: NonNullable<Binding['hint']>['word'], keys?: string) => ({rank, word, keys});

function sheetBinding(sheet: Sheet): Binding {
	const name = sheet.title.toLowerCase();
	const word = (state: ScreenState) => ({hosts: name, pending: name, sheet: state.sheet !== sheet && name});
	return why(sheet.key, sheet.does, c => c.toggleSheet(sheet), hint(sheet.rank, word));
}

function toggleMouse(c: Controller): void {
	c.toggleMouse({text: c.state.mouse ? 'The mouse selects text; m takes it back.' : 'The mouse is on.', failed: false});
}

/** Every key outside the command line. The hints, the help overlay and the manual all come from here. */
export const keyTable: readonly Binding[] = [
	around('esc', 'leave a view, zoom, group or filter', c => c.leave(), hint(9, leaveWords)),
	replay('space', 'play or pause', c => c.togglePlay(), hint(9, playWords)),
	replay('s', 'step one round', c => c.travel('step'), hint(8, inViews('step'))),
	replay('n', 'take the next event', c => c.travel('next'), hint(1, inPanes('event'))),
	replay('b', 'go back one round', c => c.travel('back'), hint(7, inViews('back'))),
	replay('c', 'continue at full speed', c => c.travel('continue'), hint(4, inPanes('continue'))),
	replay('+ =', 'play faster', c => c.player.changeSpeed(1), hint(3, inPanes('speed'), '+-')),
	replay('-', 'play slower', c => c.player.changeSpeed(-1)),
	replay(
		'[ ]',
		'jump back, or on, by 5% of the replay',
		(c, key) => c.jump(key === '[' ? -5 : 5),
		hint(2, inPanes('jump'), '[ ]'),
	),
	why('w', 'list the longest waits of the whole replay', c => c.arrange('longest'), hint(8, longestWords)),
	why('t', 'try what would help the job, on a branch', c => c.trySuggestion(), hint(9, tryWords)),
	why('d', 'show who gains and loses on the branch', c => c.run('diff'), hint(9, onABranch('diff'))),
	why('u', 'drop the branch', c => c.travel('undo'), hint(9, onABranch('undo', {output: 'undo'}))),
	...sheets.map(sheetBinding),
	around(
		'tab shift-tab',
		'next pane, previous pane',
		(c, key) => c.cycleFocus(key === 'tab' ? 1 : -1),
		hint(6, inPanes('pane')),
	),
	around('down j', 'select or scroll down', c => c.move(1, 'row'), hint(5, arrowWords, '↑↓')),
	around('up k', 'select or scroll up', c => c.move(-1, 'row')),
	around('pagedown ctrl-f', 'a page down', c => c.move(1, 'page')),
	around('pageup ctrl-b', 'a page up', c => c.move(-1, 'page')),
	around('g home', 'to the top', c => c.move(-1, 'end')),
	around('G end', 'to the bottom', c => c.move(1, 'end'), hint(2, {rounds: 'follow', output: 'bottom'})),
	around('enter', 'open or go to what is selected', c => c.open(), hint(7, enterWords)),
	around('z', 'zoom the pane', c => c.toggleZoom(), hint(3, zoomWords)),
	jobs('/', 'filter by words, or by a condition', c => c.openPrompt('filter'), hint(6, {pending: 'filter'})),
	jobs('v', 'group by reason, user, queue or request', c => c.arrange('group'), hint(5, withJobs('group'))),
	jobs(
		'o O',
		'sort by the next column, reverse the order',
		(c, key) => c.arrange(key === 'o' ? 'sort' : 'reverse'),
		hint(5, withJobs('sort')),
	),
	jobs('a', 'list running, ended, all or pending jobs', c => c.arrange('scope'), hint(3, {pending: 'other jobs'})),
	general(':', 'type a command; :help lists them', c => c.openPrompt('command'), hint(8, 'command')),
	general('?', 'show or hide this help', c => c.toggleHelp(), hint(10, 'help')),
	general('m', 'turn the mouse off, to select text, or on', toggleMouse),
	general('ctrl-z', 'suspend; fg brings it back', c => c.suspend(true)),
	general('ctrl-c', 'stop a running replay; quit a stopped one', c => c.interrupt()),
	general('q', 'quit', c => c.quit(), hint(10, 'quit')),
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
