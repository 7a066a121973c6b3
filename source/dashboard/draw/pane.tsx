import {formatCount} from '../../base/units.js';
import {clamp} from '../../debugger/views/clamp.js';
import {clip, fitLine, type Line, lineWidth, type Span, widthOf} from './line.js';
import {type Area, Rows} from './rows.js';

export interface PaneProps {
	readonly area: Area;
	readonly focused: boolean;
}

/** Which of a pane's rows are in view. */
export interface Scroll {
	readonly first: number;
	readonly shown: number;
	readonly total: number;
}

/** What is left inside the border and its margin. */
export function inside({left, top, width, height}: Area): Area {
	return {left: left + 2, top: top + 1, width: width - 4, height: height - 2};
}

const borders = {calm: '╭╮╰╯─│┃', focused: '┏┓┗┛━┃█'};

interface Props extends PaneProps {
	readonly title: string;
	/** Follows the title. */
	readonly detail?: string;
	readonly lines: readonly Line[];
	readonly scroll?: Scroll;
}

/** A border with a title in it, and a scroll bar when there is more than fits. */
export function Pane({area, focused, title, detail, lines, scroll}: Props) {
	const {width, height} = inside(area);
	const [topLeft, topRight, bottomLeft, bottomRight, across, down, slider] = focused ? borders.focused : borders.calm;
	const tone = focused ? 'accent' : 'faint';
	const name = clip(title, width);
	const heading: Line = [
		[` ${name} `, focused ? 'focus' : 'strong'],
		[detail ? clip(`· ${detail} `, width - widthOf(name)) : ''],
	];
	const more = scroll && scroll.total > scroll.shown ? scroll : undefined;
	const place = more
		? ` ${formatCount(more.first + 1)}–${formatCount(more.first + more.shown)} of ${formatCount(more.total)} `
		: '';
	const footing = clip(place, width);
	const thumb = more && thumbOf(more, height);
	const body = Array.from({length: height}, (_, row): Line => {
		const onThumb = thumb && row >= thumb.from && row < thumb.to;
		const edge: Span = onThumb ? [slider, focused ? tone : 'plain'] : [down, tone];
		return [[down, tone], [' '], ...fitLine(lines[row] ?? [], width), [' '], edge];
	});
	const top: Line = [
		[topLeft, tone],
		...heading,
		[across.repeat(Math.max(0, width + 2 - lineWidth(heading))) + topRight, tone],
	];
	const bottom: Line = [
		[bottomLeft + across.repeat(width + 1 - footing.length) + footing + across + bottomRight, tone],
	];
	return <Rows area={area} lines={[top, ...body, bottom]} />;
}

function thumbOf({first, shown, total}: Scroll, height: number) {
	const size = Math.max(1, Math.floor((height * shown) / total));
	const from = Math.round((first / (total - shown)) * (height - size));
	return {from, to: from + size};
}

/** A pane of text, from row `first` on. */
export function TextPane({first, lines, ...pane}: Omit<Props, 'scroll'> & {first: number}) {
	const shown = inside(pane.area).height;
	const from = clamp(first, lines.length - shown);
	return <Pane {...pane} lines={lines.slice(from, from + shown)} scroll={{first: from, shown, total: lines.length}} />;
}
