import {InputError} from '../base/errors.js';

const causes: Readonly<Record<string, string>> = {
	ENOENT: 'no such file or folder',
	ENOTDIR: 'part of the path is not a folder',
	EISDIR: 'it is a folder',
	EACCES: 'permission denied',
	EPERM: 'permission denied',
	EROFS: 'the disk is read-only',
	ENOSPC: 'the disk is full',
	EDQUOT: 'the disk quota is used up',
	ENAMETOOLONG: 'the name is too long',
	ELOOP: 'its links go round in a circle',
	EFBIG: 'the file is larger than the system allows',
	EPIPE: 'its reader has closed it',
	Z_BUF_ERROR: 'the gzip data is cut off',
	Z_DATA_ERROR: 'the gzip data is damaged',
};

/** What the system said about a file, as an InputError. Any other error is returned as it is. */
export function fileError(error: unknown, action: 'read' | 'write', file: string): unknown {
	const {code, errno} = error as NodeJS.ErrnoException;
	if (code === undefined || errno === undefined) return error;
	return new InputError(`cannot ${action}: ${causes[code] ?? code}`, {file});
}
