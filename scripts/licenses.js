import {readdirSync, readFileSync} from 'node:fs';

const isLicenseFile = /(^|\/)(licen[cs]es?|copying|notices?|third.party[^/]*)([.-][^/]*)?$/i;
const comment = /^[ \t]*\/\*[\s\S]*?\*\/|(?:^[ \t]*\/\/.*\n)+/gm;
const credit = /copyright|\(c\) \d{4}|@license|(adapted|copied|taken) from/i;

/** A package may hold others' code, and says so in licence files below its top, or in comments that bundling drops. */
function noticeOf(folder, bundled) {
	const read = file => readFileSync(`${folder}/${file}`, 'utf8');
	const {name, version, license, author} = JSON.parse(read('package.json'));
	const files = readdirSync(folder, {recursive: true})
		.map(file => file.replaceAll('\\', '/'))
		.filter(file => isLicenseFile.test(file) && !/node_modules|\.[cm]?[jt]s(on)?$/.test(file));
	if (!license && files.length === 0) throw new Error(`${name} is bundled, but states no licence`);
	const credits = bundled.flatMap(file => read(file).match(comment) ?? []).filter(text => credit.test(text));
	const texts = new Set([...files.sort().map(read), ...credits].map(text => text.trim()));
	const byline = author ? `, by ${author.name ?? author}` : '';
	return [`${name} ${version} (${license ?? 'see below'})${byline}`, ...texts].join('\n\n');
}

/** The licences of the packages that these bundled files come from. */
export function licenseText(inputs) {
	const packages = new Map();
	for (const path of [...new Set(inputs)].sort()) {
		const [, folder, file] = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/(.*)/.exec(path) ?? [];
		if (folder) packages.set(folder, [...(packages.get(folder) ?? []), file]);
	}
	const notices = [...new Set([...packages].map(([folder, files]) => noticeOf(folder, files)))].sort();
	return `${['xce-sim bundles these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
