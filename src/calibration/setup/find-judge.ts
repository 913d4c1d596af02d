import { startJudgement } from '../../engine/judgement.js';
import { seatPanel } from '../../engine/panel.js';
import { projectAt } from '../../project/project.js';
import { JudgeError } from '../../records/errors.js';

/** The model that `JUDGE_MODEL` names, in the environment or the project's settings files. */
export function namedJudge(): string | undefined {
  return projectAt().settings('JUDGE_MODEL')?.value;
}

/** The model that an assertion would get: the named one, or else one of Ollama's. With none, a test can skip itself. */
export async function findJudge(): Promise<string | undefined> {
  try {
    return namedJudge() ?? (await seatPanel({}, startJudgement({})))[0]?.model.id;
  } catch (error) {
    if (error instanceof JudgeError && error.code === 'NO_MODEL') return undefined;
    throw error;
  }
}
