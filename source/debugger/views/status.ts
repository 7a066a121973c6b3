import {formatTime} from '../../base/clock.js';
import {followsRecord} from '../../model/site.js';
import type {Debugger} from '../debugger.js';
import type {StatusView} from './types.js';

export function statusView({engine, timeline, original}: Debugger): StatusView {
	const {workload, state, now, round, events, isComplete} = engine;
	return {
		name: workload.name,
		policy: state.site.policy,
		time: formatTime(now, workload.calendar),
		round,
		progress: timeline.progress,
		complete: isComplete,
		isRecord: followsRecord(state.site),
		changes: original ? (workload.interventions?.length ?? 0) : 0,
		events,
	};
}
