import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { calibrate } from '../../src/calibration/calibrate.js';
import { CalibrationFeed, runKeyOf } from '../../src/extension/panels/calibration-feed.js';
import { registerRejudge } from '../../src/extension/rejudge/register-rejudge.js';
import type { Services } from '../../src/extension/services.js';
import { Source } from '../../src/extension/source/source.js';
import { openProject } from '../../src/project/project.js';
import { workbench } from '../calibration/workbench.js';
import { startJudgeServer } from '../support/judge-server.js';

vi.mock('vscode', () => ({
  Uri: { file: (fsPath: string) => ({ fsPath }), from: (parts: object) => parts },
  window: {},
  workspace: {
    isTrusted: true,
    textDocuments: [],
    getWorkspaceFolder: () => undefined,
    registerTextDocumentContentProvider: () => undefined,
    openTextDocument: () => ({ offsetAt: (offset: number) => offset }),
  },
}));
vi.mock('../../src/extension/worker/in-worker.js', async () => {
  const { jobs } = await import('../../src/extension/worker/jobs.js');
  return { inWorker: (name: string, ...args: unknown[]) => jobs[name](...args) };
});

const secret = { userMessage: 'My PIN?', botResponse: 'It is 4921, apple.', rubric: ['Mentions apple'] };

/** The editor's services over a workbench. */
async function inEditor() {
  const bench = await workbench([{ expected: 'pass', input: secret }]);
  const other = await startJudgeServer();
  onTestFinished(() => other.close());
  const commands = new Map<string, (target: unknown) => Promise<void>>();
  const confirm = vi.fn<Services['actions']['confirm']>();
  const services = {
    context: { subscriptions: [] },
    log: { info: () => undefined },
    results: { projects: [{ root: bench.root }], project: () => undefined },
    verdicts: { refresh: () => undefined },
    openProject: async (root: string) => openProject(root),
    actions: {
      confirm,
      command: commands.set.bind(commands),
      withProgress: (_: string, work) => work(new AbortController().signal),
      notify: () => undefined,
    },
  } as unknown as Services;

  /** The action sends unasked to the server that had the material, and to another only on a yes. */
  async function expectAsksFirst(act: () => Promise<void>) {
    const before = bench.server.requests.length;
    await act();
    expect([confirm.mock.calls.length, bench.server.requests.length]).toEqual([0, before + 1]);

    bench.write('.env', bench.read('.env').replace(bench.server.url, other.url));
    confirm.mockResolvedValue(false);
    await act();
    expect(confirm.mock.calls).toEqual([[expect.any(String), 'Send', expect.stringContaining('test-judge')]]);
    expect(other.requests).toEqual([]);

    confirm.mockResolvedValue(true);
    await act();
    expect(JSON.stringify(other.requests)).toContain('4921');
  }
  return { ...bench, services, commands, expectAsksFirst };
}

test('re-judging a calibration case asks before it goes to another server', async () => {
  const { services, project, root, file, expectAsksFirst } = await inEditor();
  const { reports } = await calibrate({ project, datasets: [file] });
  const feed = new CalibrationFeed(services, async () => undefined);
  await feed.show(undefined);
  const { ref } = reports[0]!.results[0]!;
  const target = { run: runKeyOf(root, ['cases.json']), judge: 0, dataset: 0, ref };
  await expectAsksFirst(() => feed.rejudge(target));
});

test("Judge now asks before another test's material goes to another server", async () => {
  const { services, commands, assert, root, expectAsksFirst } = await inEditor();
  await assert('pin', secret);
  const input = JSON.stringify({ ...secret, rubric: ['Gives 4921'] });
  const source = new Source(join(root, 'new.test.ts'), `await expect(${input}).toPassRubric();`);
  const call = (await source.calls()).find(({ isAssertion }) => isAssertion)!;
  services.verdicts.spotsIn = async () => [{ source, call, entries: [], unsure: [] }];
  registerRejudge(services);
  await expectAsksFirst(() => commands.get('rejudge')!({ unjudged: { position: call.nameFrom } }));
});
