type Table<Key, Value> = {get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown};

/** The value at `key`, which `make` gives if there is none yet. */
export function getOrInsert<Key, Value>(map: Table<Key, Value>, key: Key, make: (key: Key) => NoInfer<Value>): Value {
	const known = map.get(key);
	if (known !== undefined) return known;
	const made = make(key);
	map.set(key, made);
	return made;
}
