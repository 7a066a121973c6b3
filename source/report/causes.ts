import type {Spell} from '../analysis/findings/wait-charges.js';
import {reasonsByName} from '../explain/reasons/list.js';
import type {Reason} from '../explain/reasons/shared/definition.js';
import {type MainReason, mainReasons} from '../model/reason.js';
import {element, swatch} from './page.js';

type State = Spell['state'];

type Legend = Reason['legend'];

const ofReasons = Object.fromEntries(mainReasons.map(name => [name, reasonsByName[name].legend]));

/** A cause has one colour on every page. */
export const states: Readonly<Record<State, Legend>> = {
	...(ofReasons as Record<MainReason, Legend>),
	INTERVAL: {name: 'next round', color: '#b5bd61', meaning: "It only waited for the scheduler's next round."},
	REQUEUED: {name: 'run lost', color: '#d1600a', meaning: 'It ran, but was cut short and had to start again.'},
	RUNNING: {name: 'running', color: '#2b3440', meaning: 'It was running.'},
};

export const key = (state: State) => swatch(states[state].color, states[state].name);

/** The usual causes come first, and so lie at the foot of a stack. */
const leading: readonly State[] = [
	'NO_RESOURCE',
	'RESERVED',
	'PRIORITY',
	'LIMIT',
	'HOST_UNAVAILABLE',
	'DEPENDENCY',
	'DEPENDENCY_NEVER',
	'ARRAY_THROTTLE',
];

const order = [...new Set([...leading, ...(Object.keys(states) as State[])])];

/** Amounts by cause, in the order of the legend. */
export const stacked = <Amount>(byCause: readonly (readonly [State, Amount])[]) =>
	byCause.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b));

export const legend = (present: readonly State[]) =>
	element('div.legend', order.filter(state => present.includes(state)).map(key));
