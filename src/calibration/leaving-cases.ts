import { dirname } from 'node:path';
import { checkInput } from '../engine/input/check-input.js';
import type { Project } from '../project/project.js';
import type { Dataset } from '../records/dataset.js';
import { JudgeError } from '../records/errors.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { inputOf } from '../records/result.js';
import { cacheEntries } from '../store/cache.js';
import { readRuns } from '../store/calibration-runs.js';
import { digest } from '../store/digest.js';
import { storedResults } from '../store/results.js';
import { type EarlierJudge, earlierJudges, findLeaving, jurorsOffMachine, type Leaving } from './leaving.js';
import type { PlacedCase } from './scope.js';

/** The cases that the project's own judge would take away from the local judges which had their material. */
export async function findLeavingCases(
  project: Project,
  datasets: readonly Dataset[],
  cases: readonly PlacedCase[],
): Promise<Leaving | undefined> {
  if (cases.length === 0 || (await jurorsOffMachine(project, {})).length === 0) return undefined;
  const judgesOf = earlierJudgesIn(project.root);
  // A run with no cache is on record nowhere else.
  const inRuns = new Map<string, EarlierJudge[]>();
  for (const { answers } of readRuns(project.root).flatMap(({ judges }) => judges)) {
    for (const { key, verdict } of answers)
      inRuns.set(key, [...(inRuns.get(key) ?? []), ...(verdict?.votes ?? [])]);
  }
  const folders = datasets.map(({ file }) => dirname(file));
  const sendings = cases.map(({ dataset, labelled: { key, input } }) => ({
    voters: { image: input.image },
    pieces: judgesOf(folders[dataset] as string, input).map((earlier) => [
      ...earlier,
      ...(inRuns.get(key) ?? []),
    ]),
  }));
  return findLeaving(project, sendings);
}

/** Looks up who had each piece of some material, in a test or a command, as far as the results and the cache remember. */
export function earlierJudgesIn(
  root: string,
): (imageFolder: string, input: RecordedInput) => EarlierJudge[][] {
  // Thousands of votes can share one source, so each judge is kept once.
  const judges = new Map<string, Map<string, EarlierJudge>>();
  const note = (input: RecordedInput, earlier: EarlierJudge[]): void => {
    const seats = earlier.map(({ model, modelId, destination, gateway }) => ({
      model,
      modelId,
      destination,
      gateway,
    }));
    for (const piece of piecesIn(root, input)) {
      const known = judges.get(piece) ?? new Map<string, EarlierJudge>();
      for (const seat of seats) known.set(JSON.stringify(seat), seat);
      judges.set(piece, known);
    }
  };
  for (const result of storedResults(root)) {
    const input = inputOf(result);
    // No judge saw an empty response, and none will.
    if (input && result.verdict?.votes.length !== 0) note(input, earlierJudges(result));
  }
  for (const entry of cacheEntries(root)) {
    if ('input' in entry) note(entry.input, [entry]);
  }
  // With nothing on record, no image need be read.
  return (imageFolder, input) =>
    judges.size === 0
      ? [[]]
      : piecesIn(imageFolder, input).map((piece) => [...(judges.get(piece)?.values() ?? [])]);
}

/** Stands for each message, tool call, source and image. With another rubric or reply, a case still holds the rest. */
function piecesIn(imageFolder: string, stored: RecordedInput): string[] {
  const {
    userMessage,
    botResponse,
    conversation = [],
    context,
    image,
    referenceImage,
  } = asJudged(imageFolder, stored);
  const turns = conversation.flatMap(({ content, toolCalls = [] }) => [
    content,
    ...toolCalls.map((call) => JSON.stringify(call)),
  ]);
  return [userMessage, botResponse, ...turns, ...listOf(context), image, referenceImage].flatMap((piece) =>
    piece ? digest(piece) : [],
  );
}

/** With its messages read and its images by content, unless it can no longer be judged. */
function asJudged(imageFolder: string, stored: RecordedInput): RecordedInput {
  try {
    return checkInput(stored, imageFolder);
  } catch (error) {
    if (error instanceof JudgeError) return stored;
    throw error;
  }
}
