import {setImmediate as untilDrawn} from 'node:timers/promises';
import {setFlagsFromString} from 'node:v8';
import {render} from 'ink';
import {InputError} from '../base/errors.js';
import {App} from './app.js';
import {Controller} from './controller.js';
import {ThemeContext} from './draw/rows.js';
import {themeFor} from './draw/theme.js';
import {wantsMouse} from './input/mouse.js';
import {TerminalModes} from './terminal-modes.js';
import {connect} from './worker/connect.js';
import type {Source} from './worker/protocol.js';

/** Where the replay stood when its engine failed. */
export interface Fault {
	readonly error: unknown;
	readonly round: number;
}

/** Runs the dashboard until it is quit. However it ends, the terminal is first put back as it was. */
export async function openDashboard(spec: Source, name: string): Promise<Fault | undefined> {
	// Both threads make garbage that lives for a few frames. Left to itself, V8 lets it grow to three times the rest;
	// and held to much less than the rest, it collects so often that keys wait.
	setFlagsFromString('--heap-growing-percent=100');
	let failure: unknown;
	const fail = (error: unknown) => {
		failure ??= error;
		screen.unmount();
	};
	const {player, disconnect} = connect(
		spec,
		{
			loading: share => controller.loading(share),
			refuse: (problem, place) => fail(new InputError(problem, place)),
			async show(frame) {
				controller.show(frame);
				await untilDrawn();
			},
			tell: reply => controller.tell(reply),
		},
		fail,
	);
	const controller = new Controller(player, () => screen.unmount());
	if (wantsMouse(process.env)) controller.toggleMouse();
	const screen = render(
		<ThemeContext value={themeFor(process.env)}>
			<App controller={controller} name={name} />
			<TerminalModes controller={controller} />
		</ThemeContext>,
		// Left to itself, Ink stops drawing when CI is set, and holds a key's frame back for a thirtieth of a second.
		{interactive: true, alternateScreen: true, incrementalRendering: true, exitOnCtrlC: false, maxFps: 250},
	);
	await screen.waitUntilExit().catch(fail);
	await disconnect();
	if (failure instanceof InputError) throw failure;
	return failure === undefined ? undefined : {error: failure, round: controller.state.frame?.status.round ?? 0};
}
