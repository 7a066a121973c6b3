import {plan} from './plan.js';
import type {Sheet} from './sheet.js';
import {idle, limits, reservations, shares} from './tables.js';

/** Each gets its key, its hint, and its line in the help and the manual from here. */
export const sheets: readonly Sheet[] = [plan, limits, reservations, shares, idle];
