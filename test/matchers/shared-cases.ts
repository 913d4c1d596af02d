import { lastMessageOf, startJudgeServer } from '../support/judge-server.js';

/** Two one-pixel images. */
export const images = {
  png: Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
    'base64',
  ),
  gif: Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64'),
};

export const dummyKey = 'sk-dummy-0123456789abcdef';
export const slowMs = 2500;

/** The model's name picks how the server behaves, so that one run of a runner can meet every case. */
export async function startScriptedJudge() {
  let wobbles = 0;
  const server = await startJudgeServer({
    decide({ model, item, response, sources, isStatement }) {
      if (model === 'wobbly') return wobbles++ === 0;
      if (model === 'eyes' || model === 'kind') return true;
      const lastWord = item.match(/[\p{L}\p{N}]+/gu)!.at(-1)!;
      return (isStatement ? sources : response).includes(lastWord);
    },
    reply(request) {
      if (request.model === 'broken') return { status: 500 };
      if (request.model === 'garbled') return 'Lovely weather.';
      if (request.model === 'locked')
        return { status: 401, body: { error: { message: `Bad key ${dummyKey}` } } };
      return undefined;
    },
    delayMs(call): number {
      const { model } = server.requests[call]!;
      return model === 'slow' ? slowMs : model === 'hung' ? 600_000 : 0;
    },
  });
  const promptsFor = (model: string) =>
    server.requests.filter((request) => request.model === model).map(lastMessageOf);
  return { ...server, promptsFor, env: { ...server.env, JUDGE_API_KEY: dummyKey } };
}

/** Every spec starts with these, after its imports. */
export const prelude = `
const good = { botResponse: 'The ferry leaves at noon from pier two.', rubric: ['Says noon', 'Names the pier'] };
const partial = { ...good, rubric: ['Says noon', 'Names the pier', 'Mentions bicycles'] };
const unique = (word, model) => ({ botResponse: 'About ' + word, rubric: ['Says ' + word], model });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const failureOf = async (assert) => {
  try { await assert(); } catch (error) { return error; }
  throw new Error('The assertion passed.');
};
async function checkFerry(input) {
  await expect(input).toPassRubric(); // in wrapper
}
`;

/** Calls that are input errors, and what the message must say. */
const badCalls: [call: string, message: string][] = [
  ['expect(good).toPassRubric({ minScore: NaN })', 'from 0 to 100'],
  ['expect(good).toPassRubric({ minScore: -1 })', 'from 0 to 100'],
  ['expect(good).not.toPassRubric({ minScore: 0.8 })', 'Did you mean 80'],
  ['expect(good).toPassRubric({ minscore: 80 })', 'no option "minscore"'],
  ['expect(good).toPassRubric("Says noon")', 'options as one object'],
  ['expect(good).toScoreAtLeast(undefined)', 'needs a score'],
  ['expect(good).toScoreAtLeast(0.8)', 'Did you mean 80'],
  ['expect(good).toScoreAtLeast(80, { minScore: 20 })', 'leave out minScore'],
  ['expect(good).toBeGroundedIn(undefined)', 'needs the sources'],
  ['expect(good).not.toBeGroundedIn(null)', 'needs the sources'],
  ['expect(good).toBeGroundedIn([])', 'context is blank'],
  ['expect(good).toBeGroundedIn([""])', 'context is blank'],
  ['expect(good).not.toBeGroundedIn(["  "])', 'context is blank'],
  ['expect({ ...good, context: "a" }).toBeGroundedIn("b")', 'Leave one out'],
  ['expect({ botReponse: "Hi", rubric: "Greets" }).toPassRubric()', 'botReponse'],
  ['expect({ ...good, botResponse: undefined }).not.toPassRubric()', 'botResponse is missing'],
  ['expect({ ...good, botResponse: Promise.resolve("Hi") }).toPassRubric()', 'Promise'],
  ['expect(Promise.resolve(good)).toPassRubric()', 'received a Promise'],
  ['expect(undefined).not.toPassRubric()', 'received undefined'],
  ['expect(good).toMatchImage("Shows a ferry")', 'needs an image'],
  ['expect({ image: "beside.png" }).toMatchImage(undefined)', 'needs a reference image'],
  ['expect({ image: "beside.png" }).not.toMatchImage("missing.png")', 'there is no file'],
  ['expect({ image: "beside.png" }).toMatchImage("golden.svg")', 'there is no file'],
  ['expect({ image: "twice.png" }).toMatchImage("Shows a ferry")', 'could be'],
  ['expect(verdict).toPassRubric({ samples: 3 })', 'already judged'],
  ['expect(verdict).toScoreAtLeast(0.5)', 'Did you mean 50'],
  ['expect(verdict).toBeGroundedIn("noon")', 'needs a new judgement'],
  ['expect({ pass: true, criteria: [] }).toPassRubric()', 'not a whole verdict'],
];

/** Tests that pass in every runner. `suite` is the runner's `describe`. */
export const passingCases = `
suite('ferry', () => {
  test('passes', async () => {
    await expect(good).toPassRubric(); // first
    await expect(partial).not.toPassRubric(); // second
  });
});
test('thresholds', async () => {
  await expect(partial).toPassRubric({ minScore: 67 });
  await expect({ ...partial, minScore: 67 }).toPassRubric({ minScore: undefined });
  await expect({ ...partial, minScore: 10 }).not.toScoreAtLeast(68);
  await expect({ botResponse: { fare: 12 }, rubric: ['Costs 12'] }).toScoreAtLeast(100);
  await expect({ ...good, botResponse: '' }).not.toPassRubric();
});
test('grounding', async () => {
  await expect({ userMessage: 'When?', botResponse: 'It leaves at noon.' }).toBeGroundedIn(['Departure: noon']);
  await expect('It leaves at dawn.').not.toBeGroundedIn('Departure: noon');
});
test('images', async () => {
  const shot = Buffer.from('${images.png.toString('base64')}', 'base64');
  await expect({ image: shot }).toMatchImage('Shows a ferry', { model: 'eyes' });
  await expect(shot).toMatchImage('assets/golden.gif', { model: 'eyes', strict: true });
  await expect({ image: './beside.png', rubric: 'Is sharp' }).toMatchImage(['Shows water'], { model: 'eyes' });
});
test('finished verdicts', async () => {
  const verdict = await judgeResponse({ ...partial, botResponse: 'Once: noon, pier.', minScore: 60, model: 'once' });
  await expect(verdict).toPassRubric();
  await expect(verdict).toScoreAtLeast(67);
  await expect(verdict).not.toScoreAtLeast(68);
  await expect(verdict).not.toPassRubric({ minScore: 100 });
});
test('wrapper', async () => {
  await checkFerry(good); // calls wrapper
});
test('resolves', async () => {
  await expect(sleep(5).then(() => good)).resolves.toPassRubric(); // resolves
  await expect(Promise.resolve(partial)).resolves.not.toPassRubric();
});
test('returned', () => expect(good).toPassRubric());
test('side by side', async () => {
  const later = expect(unique('third')).toPassRubric();
  await Promise.all([expect(unique('fourth')).toPassRubric(), expect(good).toScoreAtLeast(50)]);
  await sleep(20);
  await later;
});
test('votes', async () => {
  const split = await failureOf(() => expect(unique('gulls', 'wobbly')).toPassRubric({ samples: 3 }));
  expect(split.message).toContain('Votes: 2/3 agreed on fail');
  await expect(unique('terns', 'ignored')).toPassRubric({ jury: ['kind', 'test-judge', 'garbled'] });
});
test('own provider', async () => {
  await expect(unique('custom', 'house/judge')).toPassRubric();
});
test('bad input', async () => {
  const verdict = await judgeResponse(good);
  for (const [call, message] of [${badCalls.map(([call, message]) => `[() => ${call}, ${JSON.stringify(message)}]`).join(',\n')}]) {
    const error = await failureOf(call);
    expect(error.message).toContain(message);
    expect(error.code).toBe('INVALID_INPUT');
  }
});
`;

/** Tests that fail in every runner, and one that must not be blamed for them. */
export const failingCases = `
test('fails', async () => {
  await expect(partial).toPassRubric(); // fails here
});
test('judge error under not', async () => {
  await expect(unique('errors', 'broken')).not.toPassRubric(); // errors here
});
test('echoed key', async () => {
  await expect(unique('keys', 'locked')).toPassRubric();
});
test('forgotten await', async () => {
  expect(unique('forgotten', 'hung')).toPassRubric(); // forgotten here
});
test('forgotten await that finishes in time', async () => {
  expect(good).toScoreAtLeast(50);
  await expect(good).toPassRubric();
  await sleep(50);
});
test('forgotten await on a wrapper', async () => {
  checkFerry(unique('wrapped', 'hung'));
});
test('one of two fails', async () => {
  await Promise.all([expect(partial).toPassRubric(), expect(unique('sibling', 'hung')).toPassRubric()]);
});
test('bystander', async () => {
  await sleep(100);
});
`;

/** Answers by itself, and imports the package as users' config files do. */
export const configWithProvider = `
import { defineConfig, registerProvider, type JudgeProvider } from 'judge-lens';
const house: JudgeProvider = {
  complete: async () => ({ stop: 'end', text: JSON.stringify({ r1: { quote: '', why: 'The house agrees.', answer: 'yes' } }) }),
};
registerProvider('house', house, { prefix: 'house/' });
export default defineConfig({});
`;
