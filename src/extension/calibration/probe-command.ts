import { costProbes } from '../../calibration/probe/plan.js';
import { measuredNothing, runProbes } from '../../calibration/probe/run.js';
import { JudgeError } from '../../records/errors.js';
import { count } from '../../records/wording.js';
import { assertTrusted } from '../actions/actions.js';
import type { Panels } from '../panels/register-panels.js';
import { confirmLeaving } from '../rejudge/leaving-machine.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { pickProject } from '../workspace/pick-project.js';
import { reportTo } from './progress.js';

/** Tries replies that should fail on each recorded rubric, once the user has seen how many calls that takes. */
export function registerProbe(services: Services, panels: Panels): void {
  const { actions, log } = services;
  actions.command('probeRubrics', async () => {
    assertTrusted();
    const root = await pickProject(services.results, 'Probe Rubrics');
    if (!root) return;
    const project = await services.openProject(root);
    const plan = await actions.withProgress('Planning probes', async (signal) =>
      costProbes(project, await inWorker('draftProbes', root), { signal }),
    );
    if (plan.probes.length === 0) {
      return actions.notify(
        'Information',
        ['There is no recorded assertion to probe. Run your tests first.', ...plan.notices].join(' '),
      );
    }
    const question = `${count(plan.probes.length, 'probe')} on ${count(plan.assertions, 'assertion')} will take ${count(plan.calls, 'model call')}.`;
    const detail = [
      'Each is a reply that should fail, so one that passes shows a weak rubric or judge.',
      ...plan.notices,
    ].join('\n\n');
    if (!(await actions.confirm(question, 'Run Probes', detail))) return;
    if (!(await confirmLeaving(services, plan.leaving))) return;

    const report = await actions.withProgress('Probing rubrics', (signal, progress) =>
      runProbes(plan, { project, signal, onProgress: reportTo(progress) }),
    );
    log.info(report.summary);
    if (!measuredNothing(report)) panels.showProbes(root, report);
    const error = report.errors[0]?.error;
    if (!error) return;
    throw new JudgeError(
      error.code,
      `${report.errors.length} of ${count(report.probes, 'probe')} could not be judged, and any earlier findings of theirs are kept. ${error.message}`,
    );
  });
}
