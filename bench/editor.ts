// Judge Lens in real VS Code, on large input. It needs code-server and Chromium, as the editor's tests do.
// Run `npm run package`, then `npx tsx bench/editor.ts [part…]`. BENCH_PROFILES names a folder for the host's CPU profiles.
import '../test/support/isolate-environment.js';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Locator } from '@playwright/test';
import { defaultDatasetFile } from '../src/records/dataset.js';
import { onPath, startCodeServer } from '../test/editor/code-server.js';
import { Editor } from '../test/editor/editor.js';
import { dotenvOf } from '../test/editor/fixtures.js';
import { startJudgeServer } from '../test/support/judge-server.js';
import { createProject, repository } from '../test/support/temp-project.js';
import { installMonitor, removeJudgeLens, type Sample } from './editor/monitor.js';
import { type Project, writeDataset, writeResults, writeRuns } from './editor/projects.js';

interface Window {
  editor: Editor;
  project: Project;
  /** Does something, and prints how long it took and how the host fared. With `fromStart`, since the host started. */
  row(name: string, act: () => Promise<unknown>, fromStart?: boolean): Promise<Sample[]>;
}

const [few, many, starts, openings] = [100, 10_000, 5, 5];
/** VS Code starts its own JSON extension some five seconds into a window, which belongs in the rows for the start. */
const settleMs = 7000;

const judge = await startJudgeServer({ decide: () => true });
const server = await startCodeServer();
const extensions = join(server.scratch, 'extensions');
const logs = installMonitor(extensions);
const browser = await chromium.launch({ executablePath: onPath('chromium', 'chromium-browser') });

/** Playwright's own waiting backs off to half a second, which is too coarse here. */
async function msUntil(locator: Locator): Promise<number> {
  const started = performance.now();
  while ((await locator.count().catch(() => 0)) === 0) {
    if (performance.now() - started > 60_000) throw new Error(`Never saw ${locator}`);
    await sleep(performance.now() - started < 5000 ? 10 : 200);
  }
  return performance.now() - started;
}

const most = (samples: Sample[], figure: keyof Sample): number =>
  Math.max(...samples.map((sample) => sample[figure]));
const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(0);
const amountOf = (amount: number): string => amount.toLocaleString('en');
const remarks: string[] = [];
const targetCpuMs = 100;
/** The longest block in CPU time of each row that the target covers. */
const blocksWithResults: number[] = [];

async function inWindow<Figures>(
  fill: (project: Project) => void,
  measure: (window: Window) => Promise<Figures>,
): Promise<Figures> {
  const project = createProject({ '.env': dotenvOf(judge.env) });
  fill(project);
  const editor = new Editor(await browser.newPage({ viewport: { width: 1400, height: 900 } }));
  const log = join(logs, `${basename(project.root)}.jsonl`);
  const row: Window['row'] = async (name, act, fromStart) => {
    const started = Date.now();
    await act();
    const seconds = fromStart ? '–' : ((Date.now() - started) / 1000).toFixed(1);
    await sleep(fromStart ? settleMs : 1500);
    const samples = readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as Sample)
      .filter(({ at }) => fromStart || at >= started);
    const blocks = (['wall', 'cpu'] as const).map((figure) => most(samples, figure).toFixed(0));
    console.log(`| ${[name, seconds, ...blocks, megabytes(most(samples, 'rss'))].join(' | ')} |`);
    if (name.includes(`${amountOf(many)} results`)) blocksWithResults.push(most(samples, 'cpu'));
    return samples;
  };
  try {
    await editor.open(project.root, server.url);
    return await measure({ editor, project, row });
  } finally {
    writeFileSync(`${log}.end`, '');
    if (process.env.BENCH_PROFILES) await sleep(2000);
    await editor.page.close();
    project.remove();
  }
}

const total = (editor: Editor, amount: number): Locator =>
  editor.webview.locator('.side-foot', {
    hasText: `${amountOf(amount)} results · ${amountOf(amount * 0.9)} passed`,
  });

const median = (figures: number[]): number =>
  figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)] as number;

async function openReport(editor: Editor, amount: number): Promise<number> {
  await editor.command('Judge: Open Report');
  const ms = await msUntil(editor.webview.locator('.row'));
  await msUntil(total(editor, amount));
  return ms;
}

async function measureOpening(amount: number): Promise<Record<'cold' | 'warm' | 'rss' | 'load', number>> {
  const [cold, warm]: [number[], number[]] = [[], []];
  const samples: Sample[] = [];
  const results = `${amountOf(amount)} results`;
  for (let start = 1; start <= starts; start++) {
    await inWindow(
      (project) => writeResults(project, amount),
      async ({ editor, row }) => {
        const openFirst = async (): Promise<number> => cold.push(await openReport(editor, amount));
        samples.push(...(await row(`Window start ${start} and first report, ${results}`, openFirst, true)));
        if (start < starts) return;
        const later = await row(`${openings} openings and a search, ${results}`, async () => {
          for (let opening = 0; opening < openings; opening++) {
            await editor.command('View: Close All Editors');
            warm.push(await openReport(editor, amount));
          }
          await editor.webview.getByRole('textbox').fill('booking 42 confirmed');
          await msUntil(editor.webview.locator('.side-foot', { hasText: ' of ' }));
        });
        samples.push(...later);
      },
    );
  }
  return { cold: median(cold), warm: median(warm), rss: most(samples, 'rss'), load: most(samples, 'load') };
}

async function report(): Promise<void> {
  const [small, large] = [await measureOpening(few), await measureOpening(many)];
  const ratio = (when: 'cold' | 'warm'): string =>
    `${small[when].toFixed(0)} ms with 100, ${large[when].toFixed(0)} ms with 10,000 (${(large[when] / small[when]).toFixed(2)}×; at most 2×)`;
  const load = Math.max(small.load, large.load);
  if (load === 0) throw new Error('The monitor did not see Judge Lens load.');
  remarks.push(
    `First rows, median of ${openings} openings: ${ratio('warm')}`,
    `First rows as the window starts, median of ${starts}: ${ratio('cold')}`,
    `Host's peak memory, 10,000 over 100: ${megabytes(large.rss - small.rss)} MB (under 150 MB)`,
    `The longest step of loading Judge Lens: ${load.toFixed(0)} ms of CPU`,
  );
}

/** A test run's worth of results arrives, and is then probed and harvested. */
function burst(): Promise<void> {
  return inWindow(
    () => undefined,
    async ({ editor, project, row }) => {
      await editor.command('Judge: Open Report');
      await msUntil(editor.webview.getByText('No results yet'));
      await sleep(settleMs);
      await row('A burst of 10,000 results', async () => {
        writeResults(project, many);
        const lag = await msUntil(total(editor, many));
        remarks.push(
          `A burst of 10,000 results is shown in full ${lag.toFixed(0)} ms after the last is written`,
        );
      });
      await row('Planning probes, 10,000 results', async () => {
        await editor.command('Judge: Probe Rubrics');
        await msUntil(editor.page.locator('.monaco-dialog-box', { hasText: /on 10,?000 assertions/ }));
        await editor.page.keyboard.press('Escape');
      });
      await row('Harvest, 10,000 results', async () => {
        await editor.command('Judge: Harvest');
        await msUntil(editor.notice(/Added 10,?000 unreviewed cases/));
      });
    },
  );
}

/** A day's work beside a large suite, with every view open. */
function work(): Promise<void> {
  return inWindow(
    (project) => writeResults(project, many),
    async ({ editor, project, row }) => {
      await openReport(editor, many);
      await sleep(settleMs);
      await row('Export Report, 10,000 results', async () => {
        await editor.command('Judge: Export Report');
        await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
        await msUntil(editor.notice('Wrote the report'));
      });
      await row('Opening the side bar, Problems and a test, 10,000 results', async () => {
        await editor.openSideBar();
        await editor.command('View: Toggle Problems');
        await editor.openFile('tests/part-7.spec.ts');
        await msUntil(editor.lens('✓ 100'));
      });
      await row('Editing an assertion, 10,000 results', async () => {
        await editor.replaceWord('await expect', 'toPassRubric', 'toScoreAtLeast');
        await msUntil(editor.statusBar.and(editor.page.locator('[aria-label*="stale"]')));
      });
      await row('A run that skips every test, 10,000 results', async () => {
        writeRuns(project, many, Date.now(), () => 'skipped');
        await msUntil(editor.statusBar.and(editor.page.locator('[aria-label*="10,000 not run"]')));
      });
    },
  );
}

function dataset(amount: number): Promise<void> {
  const cases = `${amountOf(amount)} cases`;
  return inWindow(
    (project) => writeDataset(project, amount),
    async ({ editor, row }) => {
      const calibrate = async (): Promise<void> => {
        await editor.command('Judge: Calibrate');
        await editor.pickerRow('test-judge').waitFor();
        await editor.page.getByRole('button', { name: 'OK' }).click();
        await msUntil(editor.webview.getByText(`${amount} reviewed cases`));
      };
      await sleep(settleMs);
      await row(`Opening as text, ${cases}`, async () => {
        await editor.openFile(defaultDatasetFile);
        await msUntil(editor.lens('Flip to pass'));
      });
      await row(`Flipping by lens, ${cases}`, async () => {
        await editor.clickLens('Flip to pass');
        await editor.lens('Flip to pass').waitFor({ state: 'hidden' });
      });
      await row(`Opening Review Labels, ${cases}`, async () => {
        await editor.command('Judge: Review Labels');
        await msUntil(editor.webview.getByRole('heading', { name: 'booking 0' }));
      });
      await editor.webview.locator('.foot[aria-busy=false]').waitFor();
      await row(`Flipping by key, ${cases}`, async () => {
        await editor.page.keyboard.press('f');
        await msUntil(editor.webview.getByText('Labelled fail: booking 0'));
      });
      await row(`Calibrating on a stub, ${cases}`, calibrate);
      await editor.command('View: Close All Editors');
      const calls = judge.requests.length;
      await row(`Calibrating again, replayed, ${cases}`, calibrate);
      if (judge.requests.splice(0).length !== calls) throw new Error('The replay made a call.');
    },
  );
}

/** What VS Code and its own extensions do to the host on the same files. */
async function control(): Promise<void> {
  removeJudgeLens(extensions);
  await inWindow(
    (project) => {
      writeResults(project, many);
      writeDataset(project, many);
    },
    async ({ editor, row }) => {
      await row('Without Judge Lens: window start', () => editor.command('View: Close All Editors'), true);
      if (await editor.page.getByRole('tab', { name: 'Judge Lens' }).count())
        throw new Error('Judge Lens is still installed.');
      await row('Without Judge Lens: opening 10,000 cases as text, and a wait', async () => {
        await editor.openFile(defaultDatasetFile);
        // The text reaches the host, and VS Code's JSON extension, only after it is on screen.
        await sleep(settleMs);
      });
      await row('Without Judge Lens: one edit of them, saved', async () => {
        await editor.replaceWord('"expected"', 'fail', 'pass');
        await editor.page.keyboard.press('Control+s');
      });
    },
  );
}

const parts = {
  report,
  burst,
  work,
  'small-dataset': () => dataset(1000),
  'large-dataset': () => dataset(many),
  control,
};

try {
  const wanted = process.argv.slice(2);
  const unknown = wanted.find((name) => !(name in parts));
  if (unknown) throw new Error(`There is no part "${unknown}". They are: ${Object.keys(parts).join(', ')}.`);
  // A server's first window is slower, which would flatter whatever is compared with it.
  await inWindow(
    (project) => writeResults(project, few),
    ({ editor }) => openReport(editor, few),
  );
  console.log(
    '| Action | Seconds | Block, ms | Block, ms of CPU | Peak MB |\n| --- | --- | --- | --- | --- |',
  );
  for (const [name, part] of Object.entries(parts))
    if (wanted.length === 0 || wanted.includes(name)) await part();
  if (blocksWithResults.length > 0) {
    const longest = Math.max(...blocksWithResults);
    const result = longest < targetCpuMs ? 'met' : 'MISSED';
    remarks.push(
      `Longest block with 10,000 results: ${longest.toFixed(0)} ms of CPU (under ${targetCpuMs} ms: ${result})`,
    );
  }
  const size = statSync(join(repository, 'judge-lens.vsix')).size;
  console.log(['', ...remarks, `The .vsix is ${(size / 1e6).toFixed(2)} MB (under 2 MB)`].join('\n'));
  console.log(`${availableParallelism()} cores, load average ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  await server.stop();
  await judge.close();
}
