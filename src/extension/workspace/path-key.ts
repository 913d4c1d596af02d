import { posix, win32 } from 'node:path';

/** One spelling for every way to write a path. The editor and Node disagree on the case of a drive letter. */
export function pathKey(path: string, platform: NodeJS.Platform = process.platform): string {
  const normal = (platform === 'win32' ? win32 : posix).normalize(path).normalize('NFC');
  return platform === 'win32' || platform === 'darwin' ? normal.toLowerCase() : normal;
}
