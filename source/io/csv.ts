import {stringify} from 'csv-stringify/sync';
import {printable} from '../base/text.js';

const needsNoCare = /^(?:\w[\w.:[\]-]*)?$/;
/** Such as a list of hosts, of which there may be millions. */
const needsOnlyQuotes = /^\w[\w.:[\], -]*$/;

/** Text as one CSV cell, which a spreadsheet will not take for a formula, nor a terminal for a command. */
export function csvCell(text: string): string {
	if (needsNoCare.test(text)) return text;
	return needsOnlyQuotes.test(text)
		? `"${text}"`
		: stringify([[printable(text)]], {eof: false, escape_formulas: true, quoted_match: ' '});
}
