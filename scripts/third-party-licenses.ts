import { readdir, readFile, writeFile } from 'node:fs/promises';
import type { Metafile } from 'esbuild';

/** Bundled libraries ship inside `dist`, and their licences ask that their notices travel with them. */
export async function writeThirdPartyLicenses(bundles: Metafile[]): Promise<void> {
  const folders = new Set(
    bundles
      .flatMap((bundle) => Object.keys(bundle.inputs))
      .flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  await writeFile('dist/THIRD_PARTY_LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n`));
}

async function noticeOf(folder: string): Promise<string> {
  const manifest = JSON.parse(await readFile(`${folder}/package.json`, 'utf8')) as Record<string, string>;
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, 'utf8')));
  return [`${manifest.name} ${manifest.version} (${manifest.license})`, ...texts].join('\n\n');
}
