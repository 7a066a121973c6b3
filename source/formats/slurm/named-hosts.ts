import {unlessRefused} from '../../base/errors.js';
import {countHostList, expandHostList} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';

/** A request has no room for more. */
const MOST_NAMES = 1000;
const MOST_KNOWN_LISTS = 20_000;
const noNames: ReadonlySet<string> = new Set();

/** The hosts of `--nodelist` and `--exclude`, as conditions of a `select[]`. */
export class NamedHosts {
	private readonly lists = new Map<string, ReadonlySet<string>>();
	private readonly conditions = new Map<string, string>();

	/** None for what is no host list, such as the path of a file of names. */
	namesIn(list = ''): ReadonlySet<string> {
		if (!/^[\w.,[\]-]+$/.test(list)) return noNames;
		if (this.lists.size > MOST_KNOWN_LISTS) this.lists.clear();
		return getOrInsert(this.lists, list, () => {
			const isShort = (unlessRefused(() => countHostList(list)) ?? Infinity) <= MOST_NAMES;
			return isShort ? new Set(expandHostList(list)) : noNames;
		});
	}

	among(list: string): string {
		return this.condition(list, '==', ' || ');
	}

	outside(list: string): string {
		return this.condition(list, '!=', ' && ');
	}

	private condition(list: string, operator: string, joint: string): string {
		return getOrInsert(this.conditions, operator + list, () =>
			Array.from(this.namesIn(list), name => `hname ${operator} "${name}"`).join(joint),
		);
	}
}
