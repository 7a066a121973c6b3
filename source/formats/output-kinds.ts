import {replay} from './recording/format.js';

/** What an output holds, and how to tell an earlier one from somebody's own log, scenario or page. */
export interface OutputKind {
	readonly name: string;
	recognises(head: string): boolean;
}

export const SCENARIO_MARK = '# Written by xce-sim, which may replace a file that begins with this line.';
export const SWF_MARK = '; Conversion: xce-sim';

export const beginningWith = (start: string, name: string): OutputKind => ({
	name: `${name} that xce-sim wrote`,
	recognises: head => head.startsWith(start),
});

export const recording: OutputKind = {name: 'a recording', recognises: replay.recognises};
