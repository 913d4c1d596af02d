import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

/** Whether a file that exists lies inside a folder, with links followed. */
export function isInside(root: string, path: string): boolean {
  const leadsIn = (way: string): boolean => !isAbsolute(way) && way.split(sep)[0] !== '..';
  // The path is checked as written first, because merely resolving a network path would contact its host.
  return leadsIn(relative(root, path)) && leadsIn(relative(realpathSync(root), realpathSync(path)));
}

/** A message with its paths made relative to the project, which reads better and travels safely. */
export function withoutRoot(message: string, root: string): string {
  return message.replaceAll(root + sep, '');
}
