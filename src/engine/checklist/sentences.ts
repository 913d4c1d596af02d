/** A full stop after one of these does not end the sentence. */
const abbreviation = /(?:^|[\s(])(?:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e|approx|incl|fig|z\.b|\p{L})\.\s*$/iu;
/** No name starts with one of these, so the stop in "Take route A. It is faster." does end its sentence. */
const opener = /^(?:The|It|Its|This|That|These|There|They|We|You|Your|Our|If|Please)\b/;
const listMarker = /^\s*\d+[.)]\s*$/;

/** The segmenter copies its whole input for each segment, so it is given this much at a time. */
const windowLength = 1000;

let segmenter: Intl.Segmenter | undefined;

/** Cuts text of any script into sentences. Every character but the spaces between them lands in one. */
export function sentencesOf(text: string): string[] {
  return text.split(/[\r\n]+/).flatMap(sentencesOfLine);
}

function sentencesOfLine(line: string): string[] {
  const sentences: string[] = [];
  let pending = '';
  for (const segment of segmentsOf(line)) {
    if (opener.test(segment) && abbreviation.test(pending.slice(-20))) {
      sentences.push(pending);
      pending = '';
    }
    const isListMarker = pending === '' && listMarker.test(segment);
    pending += segment;
    if (isListMarker || abbreviation.test(segment.slice(-20))) continue;
    sentences.push(pending);
    pending = '';
  }
  return [...sentences, pending].map((sentence) => sentence.trim()).filter((sentence) => sentence !== '');
}

function* segmentsOf(line: string): Generator<string> {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  for (let start = 0, length = windowLength; start < line.length;) {
    const segments: string[] = [];
    for (const { segment, index } of segmenter.segment(line.slice(start, start + length))) {
      // The window's end may have cut its last sentence, so the next window starts with that one.
      if (index + segment.length === length && start + length < line.length) break;
      segments.push(segment);
      // A window that grew for one long sentence would be copied again for each short one after it.
      if (length > windowLength) break;
    }
    length = segments.length > 0 ? windowLength : length * 2;
    start += segments.join('').length;
    yield* segments;
  }
}
