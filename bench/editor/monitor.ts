import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export interface Sample {
  at: number;
  /** The longest that the host went without running a timer, on the clock and in its own thread's CPU time. */
  wall: number;
  cpu: number;
  rss: number;
  /** The most CPU time that one file of Judge Lens took to load, with the files that it loaded. */
  load: number;
}

/** Runs in the extension host beside Judge Lens, and logs how that process fares. */
const monitor = `exports.activate = () => {
  const file = require('node:path').join(__dirname, require('vscode').workspace.name + '.jsonl');
  if (process.env.BENCH_PROFILES) {
    const session = new (require('node:inspector').Session)();
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.start');
    setInterval(() => {
      if (!require('node:fs').existsSync(file + '.end')) return;
      const saved = require('node:path').join(process.env.BENCH_PROFILES, Date.now() + '.cpuprofile');
      session.post('Profiler.stop', (error, { profile } = {}) => error || require('node:fs').writeFileSync(saved, JSON.stringify(profile)));
    }, 200);
  }
  const read = () => {
    const { user, system } = process.threadCpuUsage();
    return { wall: performance.now(), cpu: (user + system) / 1000 };
  };
  let last = read(), worst = { wall: 0, cpu: 0 }, load = 0;
  const { prototype } = require('node:module'), compile = prototype._compile;
  prototype._compile = function (code, path, ...rest) {
    const started = read().cpu;
    try {
      return compile.call(this, code, path, ...rest);
    } finally {
      if (path.includes('.judge-lens-')) load = Math.max(load, read().cpu - started);
    }
  };
  setInterval(() => {
    const now = read();
    worst = { wall: Math.max(worst.wall, now.wall - last.wall), cpu: Math.max(worst.cpu, now.cpu - last.cpu) };
    last = now;
  }, 2);
  setInterval(() => {
    require('node:fs').appendFileSync(file, JSON.stringify({ at: Date.now(), ...worst, load, rss: process.memoryUsage.rss() }) + '\\n');
    worst = { wall: 0, cpu: 0 };
    load = 0;
  }, 100);
};`;

/** Installs it, and returns the folder of its logs. */
export function installMonitor(extensions: string): string {
  const folder = join(extensions, 'bench.monitor-1.0.0');
  const manifest = {
    publisher: 'bench',
    name: 'monitor',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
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

/** For a control: windows opened after this have the monitor and VS Code's own extensions alone. */
export function removeJudgeLens(extensions: string): void {
  const list = join(extensions, 'extensions.json');
  const installed = JSON.parse(readFileSync(list, 'utf8')) as { identifier: { id: string } }[];
  writeFileSync(
    list,
    JSON.stringify(installed.filter(({ identifier }) => !identifier.id.endsWith('.judge-lens'))),
  );
}
