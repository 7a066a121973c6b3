import {Box, useInput, useWindowSize} from 'ink';
import {useLayoutEffect, useSyncExternalStore} from 'react';
import type {Controller} from './controller.js';
import {percent, progressBar} from './draw/charts.js';
import {clip, type Line} from './draw/line.js';
import {centred, notice} from './draw/notice.js';
import {inside, TextPane} from './draw/pane.js';
import {type Area, Rows} from './draw/rows.js';
import {keysOf} from './input/keys.js';
import {type Layout, smallest} from './layout.js';
import {Footer} from './panes/footer.js';
import {Header} from './panes/header.js';
import {helpLines} from './panes/help.js';
import {HostsPane} from './panes/hosts.js';
import {JobPane} from './panes/job.js';
import {PendingPane} from './panes/pending.js';
import {RoundsPane} from './panes/rounds.js';
import {focusOf, type ScreenState, sheetViewOf} from './screen-state.js';
import type {Snapshot} from './worker/protocol.js';

function Panes({state, snapshot, layout}: {state: ScreenState; snapshot: Snapshot; layout: Layout}) {
	const {hosts, pending, rounds, job, sheet, output, help} = layout.panes;
	const {status} = snapshot;
	const focus = focusOf(state);
	const sheetView = sheetViewOf(state);
	const stage = status.complete ? 'complete' : status.round > 0 ? 'under way' : 'before';
	return (
		<>
			<Header area={layout.header} status={status} playback={snapshot.playback} />
			{hosts && <HostsPane area={hosts} focused={focus === 'hosts'} view={snapshot.hosts} />}
			{pending && <PendingPane area={pending} focused={focus === 'pending'} view={snapshot.pending} stage={stage} />}
			{rounds && <RoundsPane area={rounds} focused={focus === 'rounds'} view={snapshot.rounds} />}
			{job && <JobPane area={job} focused={focus === 'job'} view={snapshot.job} steps={state.scroll.job} />}
			{sheet && state.sheet && (
				<TextPane
					area={sheet}
					focused
					title={state.sheet.title}
					detail={sheetView?.detail}
					lines={sheetView?.lines ?? []}
					first={state.scroll.sheet}
				/>
			)}
			{output && state.output && (
				<TextPane
					area={output}
					focused
					title="Output"
					detail={state.output.title}
					lines={state.output.lines}
					first={state.scroll.output}
				/>
			)}
			{help && (
				<TextPane
					area={help}
					focused
					title="Help"
					detail="keys"
					lines={helpLines(inside(help).width)}
					first={state.scroll.help}
				/>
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
			{fits && state.snapshot ? (
				<Panes state={state} snapshot={state.snapshot} layout={controller.layout} />
			) : (
				<Rows area={screen} lines={fits ? loadingLines(name, state.loaded, screen) : tooSmallLines(screen)} />
			)}
		</Box>
	);
}
