import * as vscode from 'vscode';
import { withoutJudge } from '../../calibration/material-key.js';
import { cacheModeOf } from '../../project/run-settings.js';
import type { RecordedInput } from '../../records/input.js';
import { inputOf, needsNoJudge } from '../../records/result.js';
import { replayText } from '../../records/votes.js';
import { count } from '../../records/wording.js';
import { readResultFile, writeResult } from '../../store/results.js';
import { storeSnapshot } from '../../store/source-snapshots.js';
import { assertTrusted } from '../actions/actions.js';
import { pickOne } from '../actions/pickers.js';
import { pickPanel } from '../models/pick-panel.js';
import type { Panels } from '../panels/register-panels.js';
import { trials } from '../panels/trials.js';
import type { Services } from '../services.js';
import type { Entry } from '../verdicts/entry.js';
import { pickEntry, resolveTarget, type Target } from '../verdicts/targets.js';
import { isFromCache } from '../workspace/cached-results.js';
import { isFromEditor } from '../workspace/editor-results.js';
import { rootOf } from '../workspace/workspace-results.js';
import { ChangeNotices } from './change-notices.js';
import { literalInputOf, NeedsTestRun } from './edited-input.js';
import { freshCacheMode, judgePlans } from './judge-plans.js';
import { mayLeaveMachine } from './leaving-machine.js';
import { type Plan, planAgain, planFirst, unsurePairing } from './plan.js';
import { runTestAgain } from './run-test.js';

/** Re-judge, which replaces a verdict; Re-judge with…, which only tries; and running the test, where neither can. */
export function registerRejudge(services: Services, panels: Panels): void {
  const { actions, verdicts, results } = services;
  const notices = new ChangeNotices(services);

  const withPlans = (act: (plans: Plan[], entries: Entry[]) => Promise<void>) => async (target?: Target) => {
    assertTrusted();
    const { entries: all, spot } = await resolveTarget(verdicts, target);
    // After an edit to one row of a table, the others need no new verdict.
    const entries = all.some(({ stale }) => stale) ? all.filter(({ stale }) => stale) : all;
    try {
      const plans: Plan[] = [];
      for (const { root, result } of entries) plans.push(await planAgain(verdicts.tracker, root, result));
      if (spot && entries.length === 0) {
        if (spot.unsure.length > 0 && !literalInputOf(spot.call)) throw new NeedsTestRun(unsurePairing);
        const root = rootOf(vscode.Uri.file(spot.source.path));
        plans.push(planFirst(root, spot.source, spot.call, results.project(root)?.results ?? []));
      }
      await act(plans, entries);
    } catch (error) {
      if (!(error instanceof NeedsTestRun)) throw error;
      const ran = [...entries, ...(spot?.unsure ?? [])].filter(({ result }) => !isFromEditor(result));
      const runTest = { title: 'Run Test', command: 'judgeLens.runTest', arguments: [{ results: ran }] };
      actions.notify('Warning', `Not re-judged. ${error.message}`, ...(ran.length > 0 ? [runTest] : []));
    }
  };

  const runTest = async (entries: Entry[]): Promise<void> => {
    const tests = new Map(entries.map((entry) => [`${entry.root} ${entry.result.run}`, entry]));
    const entry = await pickEntry([...tests.values()], 'Run Test');
    if (!entry) return;
    const { root, result } = entry;
    // The test runs whole, with every assertion in it. An app's own model is the test's to choose.
    const judged = (results.project(root)?.results ?? [result])
      .filter(({ run, agent }) => run === result.run && !agent?.appJudge)
      .filter((shown) => !needsNoJudge(shown))
      // Only the stored result says who judged it when it last ran.
      .map((shown) => (shown.notRun && readResultFile(root, `${shown.id}.json`)) ?? shown)
      .map((before) => ({ root, input: inputOf(before) ?? {}, before }));
    if (await mayLeaveMachine(services, judged))
      notices.show('Ran the test', await runTestAgain(services, entry));
  };

  const trial = async (plans: Plan[]): Promise<void> => {
    const panel = plans[0] && (await pickPanel(await services.openProject(plans[0].root)));
    if (!panel) return;
    const withGrid = new Set<string>();
    const changes = await judgePlans(
      services,
      plans.map((plan) => ({
        ...plan,
        input: { ...withoutJudge(plan.input as RecordedInput), ...panel.spec },
      })),
      {
        title: `Trying ${panel.name}`,
        // A refresh would replace the test's own vote whenever the trial seats the same model.
        optionsFor: ({ settings }) => ({
          origin: 'trial',
          cache: cacheModeOf(settings) === 'off' ? 'off' : 'on',
        }),
        onVerdict({ before }, { verdict }) {
          if (!before || !verdict || verdict.votes.length < 2) return;
          trials.set(before, { judge: panel.name, verdict });
          withGrid.add(before.id);
        },
      },
    );
    const whose = plans.some(({ draft }) => draft.agent?.appJudge)
      ? "This was not your app's own judge. "
      : '';
    if (changes.length === 0) return;
    const replayed = replayText(changes.flatMap(({ after }) => after.verdict?.votes ?? []));
    const heading = `Trial with ${panel.name}${replayed ? ` (${replayed})` : ''}`;
    notices.show(heading, changes, `${whose}The test's verdict is unchanged.`);
    const { root, before } = plans.find((plan) => plan.before && withGrid.has(plan.before.id)) ?? {};
    if (root && before) panels.revealResult({ root, id: before.id });
  };

  const rejudge = async (plans: Plan[], entries: Entry[]): Promise<void> => {
    if (plans.some(({ draft }) => draft.agent?.appJudge)) {
      const ways = [
        {
          label: '$(play) Run the test again',
          detail: 'Runs the agent too, and bypasses the cached verdicts',
          act: () => runTest(entries),
        },
        {
          label: '$(beaker) Try another judge',
          detail: 'A trial on the recorded transcript, which leaves the verdict as it is',
          act: () => trial(plans),
        },
      ];
      const placeHolder = "This check's judge is your app's own model, which only the test can build";
      return (await pickOne(ways, { title: 'Re-judge', placeHolder }))?.act();
    }
    if (!(await mayLeaveMachine(services, plans))) return;
    const changes = await judgePlans(services, plans, {
      title: plans.length > 1 ? `Judging ${count(plans.length, 'response')}` : 'Judging',
      optionsFor: (project) => ({ cache: freshCacheMode(project) }),
      onVerdict({ root, sources = [], before }, judged) {
        // A run that ended meanwhile is newer than what was judged here.
        if (before && (isFromCache(before) || results.find({ root, id: before.id })?.run !== before.run))
          return;
        for (const { text } of sources) storeSnapshot(root, text);
        writeResult(root, judged);
      },
    });
    await verdicts.refresh();
    const how =
      entries.length === 0
        ? 'Judged'
        : entries.some(({ stale }) => stale)
          ? 'Re-judged as edited'
          : 'Re-judged';
    if (changes.length > 0) notices.show(how, changes);
  };

  actions.command('rejudge', withPlans(rejudge));
  actions.command('rejudgeWith', withPlans(trial));
  actions.command('runTest', async (target: Target) =>
    runTest((await resolveTarget(verdicts, target)).entries),
  );
}
