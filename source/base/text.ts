const unsafe = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const namedEscapes: Readonly<Record<string, string>> = {'\n': '\\n', '\r': '\\r', '\t': '\\t'};

/** Users' text, safe for a terminal: control characters and direction overrides are shown as escapes. */
export function printable(text: string): string {
	return text.replace(unsafe, character => {
		const code = character.charCodeAt(0).toString(16);
		return (
			namedEscapes[character] ?? (code.length <= 2 ? `\\x${code.padStart(2, '0')}` : `\\u${code.padStart(4, '0')}`)
		);
	});
}

/** The same JSON, safe for a terminal: `JSON.stringify` escapes only the first 32 control characters. */
export function printableJson(json: string): string {
	if (!/[\x7f-\uffff]/.test(json)) return json;
	return json.replace(unsafe, character =>
		character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
	);
}

/** Users' text in quotes for a message, cut short if it is long. */
export function quoted(text: string): string {
	return `"${printable(text.length > 60 ? `${text.slice(0, 60)}…` : text)}"`;
}

/** Users' text as one word of a POSIX shell command. */
export function shellWord(text: string): string {
	return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
