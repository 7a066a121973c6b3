import type {Summary} from '../analysis/summary.js';
import {caveatRows} from '../analysis/summary-text.js';
import type {Trust} from '../analysis/verify/log/result.js';
import {type Content, element, facts, note, paragraph, section} from './page.js';

/** What was skipped, adjusted or inferred in any of these replays. */
export function caveats(summaries: readonly Summary[]): Content {
	const rows = new Map(summaries.flatMap(caveatRows).map(row => [row.join(), row]));
	return rows.size > 0 && section('Caveats', facts([...rows.values()]));
}

export function trustSection(trust: Trust | undefined): Content {
	return (
		trust &&
		section(
			'How far to trust it',
			paragraph(trust.text),
			note(
				'This tests who starts and where, not how soon. For the misses, run ',
				element('code', 'xce-sim verify'),
				' with the same log and cluster.',
			),
		)
	);
}
