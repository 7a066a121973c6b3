import {inside} from '../draw/pane.js';
import type {Area} from '../draw/rows.js';
import type {ScreenState} from '../screen-state.js';
import {helpLines} from './help.js';

/** What lies uppermost over the panes: the help, a command's output, or a sheet once the worker has sent it. */
export function overlayText({help, output, sheet, frame}: ScreenState, area: Area) {
	if (help) return {title: 'Help', detail: 'keys', lines: helpLines(inside(area).width)};
	if (output) return {title: 'Output', detail: output.title, lines: output.lines};
	const view = frame?.sheet?.key === sheet?.key ? frame?.sheet : undefined;
	return {title: sheet?.title ?? '', detail: view?.detail, lines: view?.lines ?? []};
}
