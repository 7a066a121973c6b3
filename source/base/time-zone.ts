/** Zones of well-known logs. Asking Intl takes longer than reading such a log. */
const commonZones =
	/^(UTC|GMT|US\/(Pacific|Mountain|Central|Eastern|Hawaii)|America\/(Los_Angeles|Denver|Chicago|New_York|Toronto)|Europe\/(London|Paris|Amsterdam|Berlin|Luxembourg|Zurich|Stockholm|Prague|Warsaw|Rome|Madrid)|Asia\/(Jerusalem|Shanghai|Tokyo))$/;

export function isTimeZone(timeZone: string): boolean {
	if (commonZones.test(timeZone)) return true;
	try {
		new Intl.DateTimeFormat('en-US', {timeZone});
		return true;
	} catch {
		return false;
	}
}
