// The report in real VS Code, with 100 results and with 10,000.
// Run `npm run package`, then `npx tsx bench/editor.ts`. It needs code-server and Chromium, as the editor's tests do.
import '../test/support/isolate-environment.js';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Locator } from '@playwright/test';
import { tally } from '../src/engine/tally.js';
import { outcomeOf } from '../src/records/result.js';
import { writeResult } from '../src/store/results.js';
import { takeSnapshot } from '../src/store/source-snapshots.js';
import { onPath, startCodeServer } from '../test/editor/code-server.js';
import { Editor } from '../test/editor/editor.js';
import { createProject } from '../test/support/temp-project.js';

type Project = ReturnType<typeof createProject>;
interface Sample {
  at: number;
  /** The longest that the host went without running a timer, on the clock and in its own thread's CPU time. */
  wall: number;
  cpu: number;
  rss: number;
}

const [few, many, perFile, openings] = [100, 10_000, 50, 5];

/** Runs in the extension host beside Judge Lens, and logs how that process fares. */
const monitor = `exports.activate = () => {
  const file = require('node:path').join(__dirname, require('vscode').workspace.name + '.jsonl');
  const read = () => {
    const { user, system } = process.threadCpuUsage();
    return { wall: performance.now(), cpu: (user + system) / 1000 };
  };
  let last = read(), worst = { wall: 0, cpu: 0 };
  setInterval(() => {
    const now = read();
    worst = { wall: Math.max(worst.wall, now.wall - last.wall), cpu: Math.max(worst.cpu, now.cpu - last.cpu) };
    last = now;
  }, 2);
  setInterval(() => {
    require('node:fs').appendFileSync(file, JSON.stringify({ at: Date.now(), ...worst, rss: process.memoryUsage.rss() }) + '\\n');
    worst = { wall: 0, cpu: 0 };
  }, 100);
};`;

function installMonitor(extensions: string): string {
  const folder = join(extensions, 'bench.monitor-1.0.0');
  const manifest = {
    publisher: 'bench',
    name: 'monitor',
    version: '1.0.0',
    engines: { vscode: '^1.100.0' },
    main: 'main.js',
    activationEvents: ['*'],
  };
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'main.js'), monitor);
  const list = join(extensions, 'extensions.json');
  const entry = {
    identifier: { id: 'bench.monitor' },
    version: '1.0.0',
    location: { scheme: 'file', path: folder },
    relativeLocation: basename(folder),
  };
  writeFileSync(list, JSON.stringify([...JSON.parse(readFileSync(list, 'utf8')), entry]));
  return folder;
}

/** Results of about 3 KB each, a tenth of them failing, from test files of fifty assertions. */
function writeResults(project: Project, amount: number): void {
  for (let at = 0; at < amount; at++) {
    const file = `tests/part-${Math.floor(at / perFile)}.spec.ts`;
    if (at % perFile === 0)
      project.write(file, `// ${file}\n${'await expect(reply).toPassRubric();\n'.repeat(perFile)}`);
    const quote = `Booking ${at} is confirmed`;
    const rubric = ['Confirms the booking', 'Gives the time of departure', 'Does not promise a refund'];
    const criteria = rubric.map((criterion, item) => ({
      criterion,
      met: item > 0 || at % 10 > 0,
      why: 'The response addresses this in its first sentence, and nothing later takes it back.',
      quote: { text: quote, found: true },
    }));
    const verdict = tally(
      {
        userMessage: `Is booking ${at} all set?`,
        botResponse: `${quote}. ${'The ferry leaves at noon from pier 2. '.repeat(12)}`,
        rubric,
      },
      [{ model: 'judge', sample: 0, cached: false, grading: 'reasoned', criteria }],
      { calls: 1, ms: 900 },
    );
    const sites = [
      { file, line: 2 + (at % perFile), column: 21, snapshot: takeSnapshot(project.root, file) },
    ];
    const test = {
      file,
      title: [`answers question ${at}`],
      runner: 'vitest',
      run: 'bench',
      ordinal: 0,
      sites,
    } as const;
    writeResult(project.root, {
      ...test,
      title: [...test.title],
      matcher: 'toPassRubric',
      negated: false,
      soft: false,
      at: Date.now(),
      outcome: outcomeOf(verdict, false),
      verdict,
    });
  }
}

/** Playwright's own waiting backs off to half a second, which is too coarse here. */
async function msUntil(locator: Locator): Promise<number> {
  const started = performance.now();
  while ((await locator.count().catch(() => 0)) === 0) {
    if (performance.now() - started > 60_000) throw new Error(`Never saw ${locator}`);
    await sleep(10);
  }
  return performance.now() - started;
}

const server = await startCodeServer();
const logs = installMonitor(join(server.scratch, 'extensions'));
const browser = await chromium.launch({ executablePath: onPath('chromium', 'chromium-browser') });

/** Opens a window on a project of `amount` results, and hands `measure` the host's samples since a time. */
async function inWindow<Figures>(
  amount: number,
  measure: (editor: Editor, project: Project, since: (at: number) => Promise<Sample[]>) => Promise<Figures>,
): Promise<Figures> {
  const project = createProject();
  writeResults(project, amount);
  const editor = new Editor(await browser.newPage({ viewport: { width: 1400, height: 900 } }));
  const since = async (from: number): Promise<Sample[]> => {
    await sleep(1000);
    const lines = readFileSync(join(logs, `${basename(project.root)}.jsonl`), 'utf8')
      .split('\n')
      .slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Sample).filter(({ at }) => at >= from);
  };
  try {
    await editor.open(project.root, server.url);
    return await measure(editor, project, since);
  } finally {
    await editor.page.close();
    project.remove();
  }
}

const total = (editor: Editor, amount: number): Locator =>
  editor.webview.locator('.side-foot', {
    hasText: `${amount.toLocaleString('en')} results · ${(amount * 0.9).toLocaleString('en')} passed`,
  });
const most = (samples: Sample[], figure: keyof Sample): number =>
  Math.max(...samples.map((sample) => sample[figure]));
const blocked = (samples: Sample[]): string =>
  `${most(samples, 'wall').toFixed(0)} ms on the clock, ${most(samples, 'cpu').toFixed(0)} ms of CPU`;
const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(0)} MB`;

function measureOpening(
  amount: number,
): Promise<{ cold: number; warm: number; samples: Sample[]; start: Sample[] }> {
  return inWindow(amount, async (editor, _, since) => {
    const open = async (): Promise<number> => {
      await editor.command('Judge: Open Report');
      const ms = await msUntil(editor.webview.locator('.row'));
      await msUntil(total(editor, amount));
      return ms;
    };
    const cold = await open();
    await sleep(5000);
    const settled = Date.now();
    const times: number[] = [];
    for (let opening = 0; opening < openings; opening++) {
      await editor.command('View: Close All Editors');
      times.push(await open());
    }
    await editor.webview.getByRole('textbox').fill('booking 42 confirmed');
    await msUntil(editor.webview.locator('.side-foot', { hasText: ' of ' }));
    const warm = times.sort((a, b) => a - b)[Math.floor(openings / 2)] as number;
    const all = await since(0);
    return {
      cold,
      warm,
      samples: all.filter(({ at }) => at >= settled),
      start: all.filter(({ at }) => at < settled),
    };
  });
}

try {
  const [small, large] = [await measureOpening(few), await measureOpening(many)];
  const ratio = (when: 'cold' | 'warm'): string =>
    `${small[when].toFixed(0)} ms with 100, ${large[when].toFixed(0)} ms with 10,000 (${(large[when] / small[when]).toFixed(2)}×; at most 2×)`;
  console.log(`First rows, median of ${openings} openings: ${ratio('warm')}`);
  console.log(`First rows, as the window starts: ${ratio('cold')}`);
  console.log(
    `Longest block while opening and searching 10,000: ${blocked(large.samples)} (at most 50 ms); with 100: ${blocked(small.samples)}`,
  );
  console.log(
    `Host's peak memory, 10,000 over 100: ${megabytes(most(large.samples, 'rss') - most(small.samples, 'rss'))} (under 150 MB)`,
  );
  console.log(
    `Longest block as the window starts, when every extension's code is loaded: ${blocked(large.start)}; with 100: ${blocked(small.start)}`,
  );

  await inWindow(0, async (editor, project, since) => {
    await editor.command('Judge: Open Report');
    await msUntil(editor.webview.getByText('No results yet'));
    await sleep(5000);
    const started = Date.now();
    writeResults(project, many);
    const lag = await msUntil(total(editor, many));
    const samples = await since(started);
    console.log(`A burst of 10,000 files is shown in full ${lag.toFixed(0)} ms after the last is written`);
    console.log(
      `Longest block in the burst: ${blocked(samples)}; the host grew by ${megabytes(most(samples, 'rss') - (samples[0] as Sample).rss)}`,
    );
  });
  console.log(`${availableParallelism()} cores, load average ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  await server.stop();
}
