import { looksLikeReply } from '../engine/input/messages/reply.js';
import { invalidInput } from '../records/errors.js';
import type { JudgeInput, JudgeOptions } from '../records/input.js';
import { matcherNames } from '../records/judge-calls.js';

export { matcherNames };
export type MatcherName = (typeof matcherNames)[number];

type Fields = Record<string, unknown>;

const optionNames: readonly string[] = ['model', 'tier', 'samples', 'jury', 'minScore', 'strict'];
/** Formats that no judge takes are here too, so that they are refused and never read as a rubric. */
const namesAnImage = /^data:|\.(png|jpe?g|gif|webp|avif|bmp|heic|svg|tiff?)$/i;

function isFields(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === '[object Object]' && !('then' in (value as object));
}

/** The options of a matcher call, with the score of `toScoreAtLeast` as `minScore`. Their values are not checked. */
export function optionsOfCall(matcher: MatcherName, args: readonly unknown[]): JudgeOptions {
  const [given = {}, ...extra] = args.slice(matcher === 'toPassRubric' ? 0 : 1);
  if (!isFields(given) || extra.length > 0) {
    throw invalidInput(
      `${matcher} takes its options as one object, such as { samples: 3 }. The material and the rubric go in expect({ … }).`,
    );
  }
  const unknown = Object.keys(given).find((name) => !optionNames.includes(name));
  if (unknown)
    throw invalidInput(`${matcher} has no option "${unknown}". Its options are: ${optionNames.join(', ')}.`);
  const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  if (matcher !== 'toScoreAtLeast') return options;
  if ('minScore' in options)
    throw invalidInput('toScoreAtLeast takes the score itself, so leave out minScore.');
  return { ...options, minScore: firstArgument(matcher, args, 'a score from 0 to 100') as number };
}

/** What a matcher call asks the judge. It reads no file, and leaves the fields' values to `checkInput`. */
export function inputOfCall(matcher: MatcherName, received: unknown, args: readonly unknown[]): JudgeInput {
  const options = optionsOfCall(matcher, args);
  const input = { ...fieldsOf(matcher, received) };
  if (options.model !== undefined || options.jury !== undefined) {
    delete input.model;
    delete input.jury;
  } else if (options.tier !== undefined && (input.model ?? input.jury) !== undefined) {
    // A matcher's option wins, but so does a model over a tier, and either guess could send material astray.
    throw invalidInput('The input names its judge, and the matcher a tier. Leave one out.');
  }
  if (matcher === 'toBeGroundedIn') {
    setOnce(input, 'context', firstArgument(matcher, args, 'the sources, as text or a list of texts'));
  }
  if (matcher === 'toMatchImage') {
    if (input.image === undefined) throw invalidInput('toMatchImage needs an image: expect({ image }).');
    const expected = firstArgument(matcher, args, 'a reference image or a visual rubric');
    const isRubric =
      Array.isArray(expected) || (typeof expected === 'string' && !namesAnImage.test(expected));
    if (!isRubric) setOnce(input, 'referenceImage', expected);
    else input.rubric = input.rubric === undefined ? expected : [input.rubric, expected].flat();
  }
  return { ...input, ...options };
}

function fieldsOf(matcher: MatcherName, received: unknown): Fields {
  if (matcher === 'toBeGroundedIn' && (typeof received === 'string' || looksLikeReply(received)))
    return { botResponse: received };
  if (isFields(received)) return received;
  if (matcher === 'toMatchImage' && (typeof received === 'string' || ArrayBuffer.isView(received))) {
    return { image: received };
  }
  if (typeof (received as { then?: unknown } | null)?.then === 'function') {
    throw invalidInput(`${matcher} received a Promise. Await it, or use .resolves.`);
  }
  const kind = received === null ? 'null' : Array.isArray(received) ? 'array' : typeof received;
  throw invalidInput(
    `${matcher} needs an input such as expect({ botResponse, rubric }), but received ${kind}.`,
  );
}

function firstArgument(matcher: MatcherName, [first]: readonly unknown[], needed: string): unknown {
  if (first === undefined || first === null)
    throw invalidInput(`${matcher} needs ${needed}, but got ${String(first)}.`);
  return first;
}

function setOnce(input: Fields, field: string, value: unknown): void {
  if (input[field] !== undefined && input[field] !== value) {
    throw invalidInput(`${field} is given both in expect({ … }) and to the matcher. Leave one out.`);
  }
  input[field] = value;
}
