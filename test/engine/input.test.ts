import { expect, test } from 'vitest';
import { hours, judgedProject, png } from './setup.js';

class Locator {
  toJSON() {
    return {};
  }
}
const circular: Record<string, unknown> = {};
circular.self = circular;

test.each<[string, unknown, string]>([
  [
    'a Promise',
    { ...hours, botResponse: Promise.resolve('x') },
    'botResponse must be text or plain data, but it is a Promise',
  ],
  ['a nested Promise', { ...hours, botResponse: { text: Promise.resolve('x') } }, '"text" is a Promise'],
  ['a Locator', { ...hours, botResponse: new Locator() }, 'it is a Locator'],
  ['a Map', { ...hours, botResponse: new Map([[1, 2]]) }, 'it is a Map'],
  ['a cycle', { ...hours, botResponse: circular }, 'circular'],
  ['undefined', { ...hours, botResponse: undefined }, 'botResponse is missing'],
  ['null', { ...hours, botResponse: null }, 'botResponse is missing'],
  ['a misspelt key', { botReponse: 'x', rubric: 'R' }, 'botReponse'],
  ['a string as the input', 'We open at 9am', 'expected object'],
  ['no rubric', { botResponse: 'x' }, 'nothing to judge against'],
  ['an empty rubric', { ...hours, rubric: [] }, 'rubric: is empty'],
  ['a blank requirement', { ...hours, rubric: ['A', ' '] }, 'is blank'],
  ['no sources', { ...hours, context: [] }, 'context is blank'],
  ['an empty source', { ...hours, context: [''] }, 'context is blank'],
  ['a blank source', { ...hours, context: ['  '] }, 'context is blank'],
  [
    'an undefined rubric beside sources',
    { ...hours, context: 'x', rubric: undefined },
    'rubric is undefined',
  ],
  ['an undefined reference', { ...hours, referenceAnswer: undefined }, 'referenceAnswer is undefined'],
  [
    'an undefined reply after a history',
    { ...hours, conversation: [{ role: 'assistant', content: 'Hi' }], botResponse: undefined },
    'botResponse is missing',
  ],
  [
    'a null reply beside an image',
    { ...hours, image: png('a'), botResponse: null },
    'botResponse is missing',
  ],
  ['undefined sources', { ...hours, context: undefined }, 'context is undefined'],
  [
    'no assistant turn',
    { conversation: [{ role: 'user', content: 'Hi' }], rubric: 'R' },
    'no assistant turn',
  ],
  [
    'an unknown role',
    { conversation: [{ role: 'bot', content: 'Hi' }], rubric: 'R' },
    'conversation[0].role',
  ],
  ['minScore NaN', { ...hours, minScore: NaN }, '0 to 100'],
  ['minScore -1', { ...hours, minScore: -1 }, '0 to 100'],
  ['minScore 0.8', { ...hours, minScore: 0.8 }, 'Did you mean 80?'],
  ['minScore 1', { ...hours, minScore: 1 }, 'Did you mean 100?'],
  ['minScore 101', { ...hours, minScore: 101 }, '0 to 100'],
  ['samples 0', { ...hours, samples: 0 }, 'samples'],
  ['a juror twice', { ...hours, jury: ['a', 'a'] }, 'names a model twice'],
  ['a missing image', { image: 'gone.png', rubric: 'R' }, 'no file at'],
  ['bytes that are no image', { image: Buffer.from('<html>'), rubric: 'R' }, 'PNG, JPEG, GIF or WebP'],
  ['a reference image alone', { ...hours, referenceImage: png('a') }, 'needs an image'],
])('%s is an input error, with no call', async (_, input, message) => {
  const { judge, server } = await judgedProject();
  await expect(judge(input)).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining(message),
  });
  expect(server.requests).toEqual([]);
});

test.each<[string, () => object]>([
  ['2,000,000 characters', () => ({ ...hours, botResponse: 'x'.repeat(2_000_001) })],
  ['20,971,520 bytes', () => ({ ...hours, image: Buffer.alloc(20 * 1024 * 1024 + 1) })],
  ['500 requirements', () => ({ ...hours, rubric: Array(501).fill('R') })],
  ['500 requirements', () => ({ ...hours, rubric: '- R\n'.repeat(400_000) })],
  ['500 requirements', () => ({ botResponse: 'It is so. '.repeat(190_000), context: 'x' })],
  ['50 votes', () => ({ ...hours, samples: 26, jury: ['a', 'b'] })],
])('input past %s is refused by that name, with no call', async (limit, input) => {
  const { judge, server } = await judgedProject();
  await expect(judge(input())).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(limit),
  });
  expect(server.requests).toEqual([]);
});
