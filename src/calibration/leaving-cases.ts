import { dirname } from 'node:path';
import type { Project } from '../project/project.js';
import { mapInSlices, pause } from '../project/time-slices.js';
import type { Dataset } from '../records/dataset.js';
import type { RecordedInput } from '../records/input.js';
import { inputOf } from '../records/result.js';
import { readRuns } from '../store/calibration-runs.js';
import { readResultsInSlices } from '../store/results.js';
import { type EarlierJudge, earlierJudges, findLeaving, jurorsOffMachine, type Leaving } from './leaving.js';
import { cacheEntries, storedKey } from './recorded.js';
import type { PlacedCase } from './scope.js';

/** The cases that the project's own judge would take away from the local judges which had their material. */
export async function findLeavingCases(
  project: Project,
  datasets: readonly Dataset[],
  cases: readonly PlacedCase[],
): Promise<Leaving | undefined> {
  if (cases.length === 0 || (await jurorsOffMachine(project, {})).length === 0) return undefined;
  const judgesOf = await earlierJudgesIn(project.root);
  // A run with no cache is on record nowhere else.
  const inRuns = new Map<string, EarlierJudge[]>();
  for (const { answers } of readRuns(project.root).flatMap(({ judges }) => judges)) {
    for (const { key, verdict } of answers)
      inRuns.set(key, [...(inRuns.get(key) ?? []), ...(verdict?.votes ?? [])]);
  }
  const folders = datasets.map(({ file }) => dirname(file));
  const sendings = await mapInSlices(cases, ({ dataset, labelled: { key, input } }) => ({
    voters: { image: input.image },
    earlier: [...judgesOf(folders[dataset] as string, input), ...(inRuns.get(key) ?? [])],
  }));
  return findLeaving(project, sendings);
}

/** Looks up everybody who judged some material, in a test or a command, as far as the results and the cache remember. */
export async function earlierJudgesIn(
  root: string,
): Promise<(imageFolder: string, input: RecordedInput) => EarlierJudge[]> {
  const judges = new Map<string, EarlierJudge[]>();
  const note = (input: RecordedInput, earlier: EarlierJudge[]): void => {
    const key = privateKey(root, input);
    const seats = earlier.map(({ model, modelId, destination }) => ({ model, modelId, destination }));
    judges.set(key, [...(judges.get(key) ?? []), ...seats]);
  };
  for (const result of await readResultsInSlices(root)) {
    await pause();
    const input = inputOf(result);
    // No judge saw an empty response, and none will.
    if (input && result.verdict?.votes.length !== 0) note(input, earlierJudges(result));
  }
  for (const entry of cacheEntries(root)) {
    await pause();
    if ('input' in entry) note(entry.input, [entry]);
  }
  return (imageFolder, input) => (judges.size > 0 && judges.get(privateKey(imageFolder, input))) || [];
}

/** A case whose rubric was rewritten in review still holds the same private material. */
function privateKey(imageFolder: string, input: RecordedInput): string {
  const { userMessage, botResponse, conversation, context, image, referenceImage } = input;
  const given = Object.entries({ userMessage, botResponse, conversation, context, image, referenceImage });
  const material = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  return storedKey(imageFolder, { ...material, rubric: 'Any.' }) ?? JSON.stringify(material);
}
