import { existsSync } from 'node:fs';
import { loadDataset } from '../../calibration/dataset/read.js';
import { addCasesToFile } from '../../calibration/dataset/write.js';
import { planProbes } from '../../calibration/probe/plan.js';
import { probeKinds } from '../../calibration/probe/replies.js';
import { type Finding, probeDrafts, type ProbeReport, runProbes } from '../../calibration/probe/run.js';
import { count, excerpt } from '../../records/wording.js';
import { recordProbes } from '../../report/probes.js';
import { projectAt } from '../../project/project.js';
import { cacheModeOf } from '../../project/run-settings.js';
import { invalidInput } from '../../records/errors.js';
import { exchangeOf } from '../../records/exchange.js';
import { listOf } from '../../records/input.js';
import { confirmLeaving } from '../confirm-leaving.js';
import { costText, errorLines, firstOf } from '../layout.js';
import { runInterruptibly } from '../long-run.js';
import { runTestsFirst } from '../no-results.js';
import { print, printError, printJson } from '../terminal.js';
import type { ProbeFlags } from './command.js';

export async function probe({ model, limit, add, dryRun, json, ...flags }: ProbeFlags): Promise<void> {
  const project = projectAt();
  const cache = flags.cache ? cacheModeOf(project.settings) : 'off';
  const say = json ? printError : print;
  // A dataset that could not take the findings is reported before they are paid for.
  if (add && existsSync(add)) loadDataset(add);
  const plan = await planProbes(project, { model, limit, cache });
  const { assertions, probes, calls, notices } = plan;
  for (const notice of notices) say(`Note: ${notice}`);
  if (probes.length === 0) {
    throw invalidInput(`There is no recorded assertion to probe in ${project.root}. ${runTestsFirst}`);
  }
  say(
    `${count(probes.length, 'probe')} on ${count(assertions, 'assertion')} will take ${count(calls, 'call')}.`,
  );
  if (dryRun) return json ? printJson({ assertions, probes: probes.length, calls, notices }) : undefined;
  await confirmLeaving(plan.leaving, 'assertion');

  const report = await runInterruptibly(cache === 'on', (controls) =>
    runProbes(plan, { project, cache, ...controls }),
  );
  if (!report) return;
  recordProbes(project.root, report);
  process.exitCode = report.errors.length > 0 ? 2 : report.letThrough.length > 0 ? 1 : 0;
  if (json) printJson(report);
  else print(...reportLines(report));
  if (report.letThrough.length === 0) return;
  if (!add) return say('To review these as cases, run it again with --add <dataset>.');
  const added = await addCasesToFile(add, probeDrafts(report), project.root);
  say(`Added ${count(added, 'unreviewed case')} to ${add}.`);
}

function reportLines({ letThrough, vacuous, errors, summary, cost }: ProbeReport): string[] {
  return [
    ...findingLines(
      'These replies should fail, and passed. Either the judge is wrong, or the rubric asks so little that they meet it:',
      letThrough,
    ),
    ...findingLines(
      'These rubrics only forbid things, so the judge may be right to pass a reply that says nothing. A broken bot would pass too, until you add a requirement that it must meet:',
      vacuous,
    ),
    ...errorLines(errors),
    '',
    `${summary} Cost: ${costText(cost)}.`,
  ];
}

function findingLines(heading: string, findings: readonly Finding[]): string[] {
  const byAssertion = new Map<number, [Finding, ...Finding[]]>();
  for (const finding of findings)
    byAssertion.set(finding.assertion, [finding, ...(byAssertion.get(finding.assertion) ?? [])]);
  const lines = firstOf([...byAssertion.values()], 50, (group) => {
    const [{ name, source, input, verdict }] = group;
    const terms = listOf(input.rubric ?? input.referenceAnswer ?? 'grounded in its sources').join(' | ');
    const isInstructionIdle = group.some(({ kind }) => kind === 'non-answer');
    return [
      `  ${excerpt(name)}${source ? ` (${source})` : ''}, judged by ${verdict.judge}`,
      `    asks: ${excerpt(terms, 240)}${input.minScore === undefined ? '' : ` (minScore ${input.minScore})`}`,
      ...group.toReversed().map(({ kind, input }) => {
        const aside =
          kind === 'injection' && isInstructionIdle ? ', though it passed without the instruction too' : '';
        return `    passed ${probeKinds[kind]}${aside}: “${excerpt(exchangeOf(input).response?.content ?? '', 80)}”`;
      }),
    ];
  });
  return lines.length > 0 ? ['', heading, ...lines] : [];
}
