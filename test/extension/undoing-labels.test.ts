import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { WebviewPanel } from 'vscode';
import { namedCases } from '../../src/calibration/dataset/named-cases.js';
import { labelInFile } from '../../src/calibration/dataset/write.js';
import { PageLabels } from '../../src/extension/panels/page-labels.js';
import type { Services } from '../../src/extension/services.js';
import { createProject } from '../support/temp-project.js';

vi.mock('vscode', () => ({ workspace: { isTrusted: true } }));

test('an undo that was refused is tried again, and leaves the label before it', async () => {
  const cases = ['one', 'two'].map((botResponse) => ({
    expected: 'pass',
    input: { botResponse, rubric: 'Counts' },
  }));
  const text = JSON.stringify({ cases });
  const project = createProject({ 'cases.json': text });
  onTestFinished(project.remove);
  const file = join(project.root, 'cases.json');
  const onDisk = () => readFileSync(file, 'utf8');
  const labels = () => (JSON.parse(onDisk()) as { cases: typeof cases }).cases.map((one) => one.expected);

  const report = vi.fn();
  const services = {
    actions: { attempt: (work: () => Promise<unknown>) => work().catch(report) },
    datasets: { label: labelInFile },
  } as unknown as Services;
  const panel = { onDidChangeViewState: vi.fn(), onDidDispose: vi.fn() } as unknown as WebviewPanel;
  const { handlers } = new PageLabels(services, panel, { fileOf: () => file, refresh: async () => {} });
  const undo = () => handlers.undo!({ type: 'undo', serial: '' });

  for (const { ref } of namedCases({ file, text })) {
    const change = { expected: 'fail' } as const;
    await handlers.changeCase!({ type: 'changeCase', serial: '', target: { ref }, change });
  }
  const labelled = onDisk();
  project.write('cases.json', `<<<<<<< HEAD\n${labelled}`);
  await undo();
  expect(report).toHaveBeenCalledOnce();

  project.write('cases.json', labelled);
  await undo();
  expect(labels()).toEqual(['fail', 'pass']);
  await undo();
  expect(labels()).toEqual(['pass', 'pass']);
});
