import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';

// Bundled code runs from dist/esm or dist/cjs, and the page is built beside them.
const asset = (name: string): Promise<string> =>
  readFile(new URL(`../webview/${name}`, import.meta.url), 'utf8');

/** Which page to draw. `file` is the report, with its data inside it. */
export type PageKind = 'report' | 'labels' | 'file';

/** The HTML before and after a page's data. It can load nothing, and runs only its own script. */
export async function pageHtml(kind: PageKind): Promise<[head: string, tail: string]> {
  const [style, script] = await Promise.all([asset('page.css'), asset('page.js')]);
  const nonce = randomBytes(16).toString('base64');
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'`;
  const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Judge Lens</title>
<style nonce="${nonce}">${style}</style>
</head>
<body>
<div id="root" data-page="${kind}"></div>
`;
  return [head, `<script nonce="${nonce}">${script}</script>\n</body>\n</html>\n`];
}
