import { expect, test } from 'vitest';
import { judgePlans } from '../../src/extension/rejudge/judge-plans.js';
import type { Services } from '../../src/extension/services.js';
import { openProject } from '../../src/project/project.js';
import { judgedProject } from '../engine/setup.js';
import { passed } from './ran.js';

const input = { botResponse: 'Ask support.', rubric: ['Gives a time limit'] };
const services = {
  openProject,
  actions: {
    withProgress: (_: string, work: (signal: AbortSignal) => unknown) => work(new AbortController().signal),
  },
} as unknown as Services;

test.each([
  ['yes', true, { outcome: 'error', verdict: undefined, error: { code: 'UNDECIDED', input } }],
  ['no', true, { outcome: 'pass', error: undefined }],
  ['yes', false, { outcome: 'fail', error: undefined }],
])('a %s on a quote that is not there, negated: %s, ends as in a test', async (answer, negated, after) => {
  const { root } = await judgedProject({
    reply: () => JSON.stringify({ r1: { quote: '14 days', why: 'It says so.', answer } }),
  });
  const plan = { root, input, draft: { ...passed(input), negated } };
  expect(await judgePlans(services, [plan], { title: '', optionsFor: () => ({}) })).toMatchObject([
    { after },
  ]);
});
