import { languageModelId } from '../providers/ai-sdk/language-model.js';
import { defineJudge, type JudgePolicy } from '../providers/judge-definition.js';
import { parseModelId } from '../providers/model-id.js';
import type { CacheEntry, EntryOf } from '../records/cache-entry.js';
import type { Verdict } from '../records/verdict.js';
import { digest } from '../store/digest.js';
import { voteOf } from './checklist-vote.js';
import { defaultCut } from './panel.js';
import { tally } from './tally.js';

/** A verdict that a test was given, rebuilt from the cache alone. */
export interface CachedVerdict {
  id: string;
  at: number;
  verdict: Verdict;
}

/**
 * Regroups cached votes into the verdicts that tests were given. Calibration, probes and trials are left out,
 * and so is a panel with votes missing, whose outcome the cache cannot tell.
 */
export function verdictsOf(entries: Iterable<CacheEntry>, policy: JudgePolicy): CachedVerdict[] {
  const panels = new Map<string, Map<string, EntryOf<'vote'>>>();
  for (const entry of entries) {
    if (entry.kind !== 'vote' || entry.origin !== 'test') continue;
    // Without the panel's size, so that a vote first cached for one sample counts in a later panel of three.
    const { samples, minScore, ...judged } = entry.input;
    const { model, modelId, variant, grading } = entry;
    const voters = judged.jury ?? [model, grading, modelId, variant];
    const id = digest(JSON.stringify([judged, entry.checklist, voters]));
    const seats = panels.get(id) ?? new Map<string, EntryOf<'vote'>>();
    const seat = `${entry.sample} ${entry.model}`;
    if (entry.at >= (seats.get(seat)?.at ?? 0)) seats.set(seat, entry);
    panels.set(id, seats);
  }
  const verdicts: CachedVerdict[] = [];
  for (const [id, seats] of panels) {
    const { input, at } = [...seats.values()].reduce((newest, entry) =>
      entry.at > newest.at ? entry : newest,
    );
    const samples = input.samples ?? 1;
    const votes = [...seats.values()]
      .filter(({ sample }) => sample < samples)
      .map((entry) => ({
        model: entry.model,
        sample: entry.sample,
        modelId: entry.modelId,
        destination: entry.destination,
        ...voteOf(entry, cutFor(entry, policy), true),
      }));
    if (votes.length < samples * (input.jury?.length ?? 1)) continue;
    verdicts.push({ id, at, verdict: tally(input, votes, { calls: 0, ms: 0 }) });
  }
  return verdicts;
}

/** Today's cut, unless the vote's judge has since been renamed or given another model. */
function cutFor({ model: name, modelId, cut }: EntryOf<'vote'>, policy: JudgePolicy): number {
  const now = defineJudge(policy, name);
  const modelNow =
    typeof now.model === 'string' ? parseModelId(now.model, policy.providers).id : languageModelId(now.model);
  const isSame = now.definedBy === undefined ? modelId === undefined : modelNow === modelId;
  return (isSame ? now.cut : cut) ?? defaultCut;
}
