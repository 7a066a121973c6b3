import {memo} from 'react';
import {formatCount, formatDuration, plural} from '../../base/units.js';
import type {StatusView} from '../../debugger/views/types.js';
import {percent, progressBar} from '../draw/charts.js';
import {clip, type Line, lineWidth, type Span, spread} from '../draw/line.js';
import {type Area, Rows} from '../draw/rows.js';
import type {Playback} from '../worker/protocol.js';

function stateOf({mode, speed, link}: Playback, {complete, isRecord}: StatusView): Span {
	if (link === 'lost') return ['▲ Slurm silent', 'bad'];
	if (mode === 'busy') return ['» running', 'good'];
	if (mode === 'playing') return [`▶ ${formatDuration(speed)}/s`, 'good'];
	if (link && complete && isRecord) return link === 'slow' ? ['● Slurm slow', 'warning'] : ['● live', 'good'];
	return complete ? ['■ complete', 'accent'] : [`‖ paused ${formatDuration(speed)}/s`, 'warning'];
}

/** The record or a simulation, and the original or a branch. */
function policyLine({policy, isRecord, changes}: StatusView, isWide: boolean, isLive: boolean): Line {
	const branch = isWide ? ` what if: ${isLive ? 'jobs run to limits' : plural(changes, 'change')} ` : ' what if ';
	if (changes > 0) return [[` · ${policy} `], [branch, 'badge']];
	if (isRecord) return [[' · '], ['as recorded', 'special']];
	return [[` · ${policy}`], [isWide ? ' simulated' : ' sim', 'faint']];
}

/** The percentage, and a space. */
const AFTER_TIMELINE = 6;

/** Where the bar is, if the header is wide enough for one. */
export function timelineOf(header: Area): Area | undefined {
	const width = Math.floor((header.width - 70) / 4);
	return header.width >= 100 ? {...header, left: header.width - AFTER_TIMELINE - width, width} : undefined;
}

export const Header = memo(({area, status, playback}: {area: Area; status: StatusView; playback: Playback}) => {
	const {width} = area;
	const [state, tone] = stateOf(playback, status);
	const timeline = timelineOf(area);
	const gap = width >= 100 ? '   ' : ' ';
	// A replay that runs is between events half the time, and the words would flicker.
	const isBetween = status.events > 0 && playback.mode === 'paused';
	const right: Line = [
		// The narrowest header has no room for the day.
		[`  ${width >= 80 ? status.time : status.time.split(' ').at(-1)}`, 'strong'],
		isBetween ? [' · before round ', 'warning'] : [' · round ', 'faint'],
		[formatCount(status.round + Number(isBetween))],
		[gap + (width >= 100 ? state.padEnd(15) : state), tone],
		...(timeline ? progressBar(status.progress, timeline.width) : []),
		[`${percent(status.progress).padStart(AFTER_TIMELINE - 1)} `],
	];
	const policy = policyLine(status, width >= 110, !!playback.link);
	const room = width - lineWidth(right) - lineWidth(policy) - 1;
	const badge: Line = room >= 9 + Math.min(status.name.length, 8) ? [[' xce-sim ', 'badge']] : [];
	const left: Line = [...badge, [` ${clip(status.name, room - lineWidth(badge))}`, 'strong'], ...policy];
	return <Rows area={area} lines={[spread(left, right, width)]} />;
});
