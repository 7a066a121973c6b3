import {memo, useMemo} from 'react';
import {clamp} from '../../debugger/views/clamp.js';
import type {JobView} from '../../debugger/views/types.js';
import {notice} from '../draw/notice.js';
import {inside, Pane, type PaneProps, TextPane} from '../draw/pane.js';
import type {Area} from '../draw/rows.js';
import {jobText} from './job-text.js';

/** The pane after `steps` down: the first steps select each choice in turn, and the rest scroll. */
export function jobPage(view: JobView, area: Area, steps: number) {
	const {width, height} = inside(area);
	const roomy = jobText(view, width, true, steps - 1);
	const fits = (roomy.choices.at(-1)?.end ?? roomy.lines.length) <= height;
	const {lines, choices} = fits ? roomy : jobText(view, width, false, steps - 1);
	const firstFor = (step: number) => Math.max(0, (choices[step - 1]?.end ?? 0) - height);
	const lastStep = choices.length + Math.max(0, lines.length - height - firstFor(choices.length));
	const step = clamp(steps, lastStep);
	const first = firstFor(Math.min(step, choices.length)) + Math.max(0, step - choices.length);
	const stepAt = (row: number) => choices.findIndex(({start, end}) => start <= first + row && first + row < end) + 1;
	return {lines, first, lastStep, stepAt, choice: choices[steps - 1]?.choice};
}

export const JobPane = memo(({view, steps, ...pane}: PaneProps & {view?: JobView; steps: number}) => {
	const {area} = pane;
	const page = useMemo(() => view && jobPage(view, area, steps), [view, area, steps]);
	if (!view || !page) {
		const lines = notice(inside(area), 'When a job waits, this says why.', 'Press w for the longest waits.');
		return <Pane {...pane} title="Job" lines={lines} />;
	}
	const detail = view.reason ? `${view.state} · ${view.reason}` : view.state;
	return <TextPane {...pane} title={`Job ${view.id}`} detail={detail} lines={page.lines} first={page.first} />;
});
