/** A full stop after one of these does not end the sentence. */
const abbreviation = /(?:^|[\s(])(?:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e|approx|incl|fig|z\.b|\p{L})\.\s*$/iu;
const listMarker = /^\s*\d+[.)]\s*$/;

let segmenter: Intl.Segmenter | undefined;

/** Cuts text of any script into sentences. Every character but the spaces between them lands in one. */
export function sentencesOf(text: string): string[] {
  // The segmenter copies its whole input for each segment, so it is given a line at a time.
  return text.split(/[\r\n]+/).flatMap(sentencesOfLine);
}

function sentencesOfLine(line: string): string[] {
  const sentences: string[] = [];
  let pending = '';
  for (const { segment } of (segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' })).segment(
    line,
  )) {
    pending += segment;
    if (abbreviation.test(segment) || listMarker.test(pending)) continue;
    sentences.push(pending);
    pending = '';
  }
  return [...sentences, pending].map((sentence) => sentence.trim()).filter((sentence) => sentence !== '');
}
