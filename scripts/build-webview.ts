import { build, type Metafile } from 'esbuild';

/** Bundles the page of the editor's panels and of the exported report as one script and one style sheet. */
export async function buildWebview(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: { page: 'webview/main.tsx' },
    outdir: 'dist/webview',
    bundle: true,
    format: 'iife',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    minify: true,
    loader: { '.ttf': 'dataurl' },
    legalComments: 'none',
    metafile: true,
  });
  return metafile;
}
