import type {MainReason} from '../../model/reason.js';
import {arrayThrottle} from './array-throttle.js';
import {beginTime} from './begin-time.js';
import {dependency} from './dependency.js';
import {dependencyNever} from './dependency-never.js';
import {held} from './held.js';
import {hostUnavailable} from './host-unavailable.js';
import {limit} from './limit.js';
import {neverFits} from './never-fits.js';
import {nextPass} from './next-pass.js';
import {noResource} from './no-resource.js';
import {otherPart} from './other-part.js';
import {priority} from './priority.js';
import {queueClosed} from './queue-closed.js';
import {reserved} from './reserved.js';
import type {Reason} from './shared/definition.js';
import {unexplained} from './unexplained.js';

export const reasonsByName: Readonly<Record<MainReason, Reason>> = {
	ARRAY_THROTTLE: arrayThrottle,
	BEGIN_TIME: beginTime,
	DEPENDENCY: dependency,
	DEPENDENCY_NEVER: dependencyNever,
	HELD: held,
	HOST_UNAVAILABLE: hostUnavailable,
	LIMIT: limit,
	NEVER_FITS: neverFits,
	NEXT_PASS: nextPass,
	NO_RESOURCE: noResource,
	OTHER_PART: otherPart,
	PRIORITY: priority,
	QUEUE_CLOSED: queueClosed,
	RESERVED: reserved,
	UNEXPLAINED: unexplained,
};
