import { essenceOf } from './plain-english.js';
import { atEveryJoint, atSemicolons, cutSentence } from './prose.js';

/** Whether a model's split gives each sentence, in order, either whole or in the parts that code can prove. */
export function isFaithfulSplit(sentences: readonly string[], split: readonly string[]): boolean {
  const given = split.map(essenceOf);
  let place = 0;
  for (const sentence of sentences) {
    const readings = [[sentence], cutSentence(sentence, atSemicolons), cutSentence(sentence, atEveryJoint)];
    const start = place;
    const parts = readings.find((texts) => texts.every((text, at) => essenceOf(text) === given[start + at]));
    if (!parts) return false;
    place += parts.length;
  }
  return place === split.length;
}
