import {Box, useInput, useWindowSize} from 'ink';
import {useLayoutEffect, useSyncExternalStore} from 'react';
import type {Controller} from './controller.js';
import {percent, progressBar} from './draw/charts.js';
import {clip, type Line} from './draw/line.js';
import {centred, notice} from './draw/notice.js';
import {TextPane} from './draw/pane.js';
import {type Area, Rows} from './draw/rows.js';
import {keysOf} from './input/keys.js';
import {isPane, type Layout, smallest} from './layout.js';
import {Footer} from './panes/footer.js';
import {Header} from './panes/header.js';
import {HostsPane} from './panes/hosts.js';
import {JobPane} from './panes/job.js';
import {overlayText} from './panes/overlay.js';
import {PendingPane} from './panes/pending.js';
import {RoundsPane} from './panes/rounds.js';
import {focusOf, type ScreenState} from './screen-state.js';
import type {Frame} from './worker/protocol.js';

function Panes({state, frame, layout}: {state: ScreenState; frame: Frame; layout: Layout}) {
	const {hosts, pending, rounds, job} = layout.panes;
	const {status} = frame;
	const focus = focusOf(state);
	const area = layout.panes[focus];
	const stage = status.complete ? 'complete' : status.round > 0 ? 'under way' : 'before';
	return (
		<>
			<Header area={layout.header} status={status} playback={frame.playback} />
			{hosts && <HostsPane area={hosts} focused={focus === 'hosts'} view={frame.hosts} />}
			{pending && <PendingPane area={pending} focused={focus === 'pending'} view={frame.pending} stage={stage} />}
			{rounds && <RoundsPane area={rounds} focused={focus === 'rounds'} view={frame.rounds} />}
			{job && <JobPane area={job} focused={focus === 'job'} view={frame.job} steps={state.scroll.job} />}
			{area && !isPane(focus) && (
				<TextPane area={area} focused first={state.scroll[focus]} {...overlayText(state, area)} />
			)}
			<Footer layout={layout} state={state} />
		</>
	);
}

function loadingLines(name: string, share: number, screen: Area): Line[] {
	const gauge: Line = [...progressBar(share, 40), [percent(share).padStart(5)]];
	return centred([[[' xce-sim ', 'badge']], [], [[clip(`Reading ${name}`, screen.width)]], gauge], screen);
}

function tooSmallLines(screen: Area): Line[] {
	const advice = `Make it ${smallest.width}×${smallest.height} or more, or press q to quit.`;
	return notice(screen, `This window is too small (${screen.width}×${screen.height}).`, advice);
}

/** `name` is what is being read, until the engine has something to show. */
export function App({controller, name}: {controller: Controller; name: string}) {
	const {columns, rows} = useWindowSize();
	useLayoutEffect(() => controller.resize({width: columns, height: rows}), [controller, columns, rows]);
	useInput((input, key) => {
		for (const pressed of keysOf(input, key)) controller.press(pressed);
	});
	const state = useSyncExternalStore(controller.subscribe, () => controller.state);
	const screen = {left: 0, top: 0, ...state.size};
	const fits = screen.width >= smallest.width && screen.height >= smallest.height;
	return (
		<Box width={columns} height={rows}>
			{fits && state.frame ? (
				<Panes state={state} frame={state.frame} layout={controller.layout} />
			) : (
				<Rows area={screen} lines={fits ? loadingLines(name, state.loaded, screen) : tooSmallLines(screen)} />
			)}
		</Box>
	);
}
