import {type ClusterReader, Entry, linesOf} from './entry.js';
import {addField, entryKinds} from './pairs.js';

/** Nothing is quoted, so a value runs up to the next word that looks like a key. Free text runs to the line's end. */
function pairsOf(line: string): [key: string, value: string][] {
	const [keyed, ...freeText] = line.split(/(?<!\S)(?=(?:Reason|Comment|Extra)=)/i);
	return [...keyed.split(/(?<!\S)(?=[a-z][\w:]*=)/i), ...freeText].flatMap(pair => {
		const cut = pair.indexOf('=');
		return cut > 0 ? [[pair.slice(0, cut), pair.slice(cut + 1).trim()]] : [];
	});
}

/** `scontrol show node`, `partition`, `reservation` and `config`, in blocks or a line each, alone or one after another. */
export const scontrol: ClusterReader = {
	recognises: head =>
		/^[ \t]*(?:Configuration data as of|No (?:reservations|partitions|nodes) in the system|ReservationName=|SLURM_VERSION +=)/im.test(
			head,
		) ||
		(/^[ \t]*(?:Node|Partition)Name=/im.test(head) && /\s(?:CfgTRES|CPUTot|TotalCPUs|TotalNodes)=/i.test(head)),
	read({file, text}) {
		const entries: Entry[] = [];
		let current: Entry | undefined;
		for (const [index, spaced] of linesOf(text).entries()) {
			const [line, place] = [spaced.trim(), {file, line: index + 1}];
			const setting = /^(\w+)\s+=(.*)$/s.exec(line);
			if (setting) {
				entries.push(new Entry('settings', place).set({key: setting[1], value: setting[2].trim(), place}));
				current = undefined;
				continue;
			}
			const pairs = pairsOf(line);
			const kind = entryKinds.get(pairs[0]?.[0].toLowerCase());
			// A node's block may name its reservation, and a reservation's may name the cores that it has of a node.
			const isDetail =
				(current?.kind === 'node' && kind === 'reservation' && pairs.length === 1) ||
				(current?.kind === 'reservation' && pairs[1]?.[0].toLowerCase() === 'coreids');
			if (kind && !isDetail) {
				current = new Entry(kind, place);
				entries.push(current);
			}
			if (current) for (const [key, value] of pairs) addField(current, {key, value, place});
		}
		return entries;
	},
};
