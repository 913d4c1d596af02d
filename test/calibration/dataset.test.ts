import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { labelMaterial } from '../../src/calibration/dataset/add-cases.js';
import { changeCase, confirmAll, undoChange } from '../../src/calibration/dataset/change-case.js';
import { appendCases, applyTextEdits } from '../../src/calibration/dataset/edit.js';
import { parseDataset } from '../../src/calibration/dataset/read.js';
import { addCasesToFile } from '../../src/calibration/dataset/write.js';
import { loadDataset } from '../../src/index.js';
import { createProject } from '../support/temp-project.js';
import { casesOf } from './workbench.js';

const file = 'cases.json';
const [good, bad] = casesOf('pp ff');
const clean = JSON.stringify({ cases: [good, bad] }, null, 2);
const meaningOf = ({ cases }) => cases.map(({ key, expected, reviewed }) => ({ key, expected, reviewed }));
function edited(text, editsOf) {
  const outcome = editsOf({ text, file });
  return applyTextEdits(text, outcome.edits ?? outcome);
}
const changeAt = (source, index, change) =>
  changeCase(source, parseDataset(source.text, file).cases[index].ref, change);

function saved(content) {
  const { root, remove } = createProject({ [file]: content });
  onTestFinished(remove);
  return { root, path: join(root, file) };
}

describe('reading', () => {
  test.each([
    ['a byte-order mark', `\ufeff${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['comments', `// mine\n${clean.replace('"name"', '/* checked */ "name"')}`],
    ['trailing commas', clean.replace(/([}\]"])(\n\s*[}\]])/g, '$1,$2')],
    ['a bare array', JSON.stringify([good, bad])],
    ['"Pass" and "FAIL"', clean.replace('"pass"', '"Pass"').replace('"fail"', '" FAIL"')],
    ['true and false', clean.replace('"pass"', 'true').replace('"fail"', 'false')],
    [
      'unknown keys',
      JSON.stringify({
        by: 'us',
        cases: [
          { ...good, id: 1, source: {} },
          { ...bad, input: { ...bad.input, ticket: 9 } },
        ],
      }),
    ],
    [
      'null for what is absent',
      JSON.stringify([{ ...good, tags: null, input: { ...good.input, context: null } }, bad]),
    ],
    ['missing names', clean.replace(/"name": .*/g, '')],
    ['repeated names', clean.replace('case-1', 'case-0')],
  ])("%s gives the clean file's result", (_, content) => {
    expect(meaningOf(loadDataset(saved(content).path))).toEqual(meaningOf(parseDataset(clean, file)));
  });

  test.each([
    [
      'a missing comma',
      clean.replace('"fail",', '"fail"'),
      /:16: not valid JSON \(comma expected at column 7/,
    ],
    ['an empty file', '', /:1: .*the file is empty/],
    ['an unknown label', clean.replace('"fail"', '"maybe"'), /:15: .*must be "pass" or "fail"/],
    ['a missing label', clean.replace('"expected": "fail",', ''), /:13: .*expected/],
    [
      'a repeated key',
      clean.replace('"fail",', '"fail", "expected": "pass",'),
      /:15: "expected" is given twice/,
    ],
    [
      'a misspelt field',
      clean.replace('"rubric"', '"min_score": 50, "rubric"'),
      /:8: .*Did you mean "minScore"/,
    ],
    [
      'a threshold on the wrong scale',
      clean.replace('"rubric"', '"minScore": 0.8, "rubric"'),
      /:6: minScore/,
    ],
    [
      'a missing image',
      clean.replace('"rubric"', '"image": "gone.png", "rubric"'),
      /:6: image: there is no file/,
    ],
    [
      'too many requirement labels',
      clean.replace('"fail",', '"fail", "requirements": [true, false],'),
      /:15: .*2 labels for 1 rubric item/,
    ],
    ['a case that is no object', '[\n7]', /:2: case 1/],
    ['no list of cases', '{ "tests": [] }', /:1: expected \{ "cases"/],
  ])('%s is refused with its line', (_, text, message) => {
    expect(() => parseDataset(text, file)).toThrow(message);
  });

  test('a threshold that was exported as text is its number', () => {
    const text = clean.replace('"rubric"', '"minScore": "50", "rubric"');
    expect(parseDataset(text, file).cases[0].input.minScore).toBe(50);
  });

  test('what is read and not used is pointed out', () => {
    const text = JSON.stringify([{ ...good, minScore: 50, input: { ...good.input, sources: ['x'] } }]);
    expect(parseDataset(text, file).notices).toEqual([
      expect.stringContaining('outside "input"'),
      expect.stringContaining('"sources"'),
    ]);
  });

  test('each case knows its line and its spans', () => {
    const text = clean.replaceAll('\n', '\r\n');
    const { line, span, labelSpan } = parseDataset(text, file).cases[1];
    expect([
      line,
      JSON.parse(text.substr(span.offset, span.length)),
      text.substr(labelSpan.offset, labelSpan.length),
    ]).toEqual([13, bad, '"fail"']);
  });

  test.each([
    [{}, true],
    [{ reviewed: false }, false],
    [{ judgeSaid: 'pass' }, false],
    [{ judgeSaid: 'pass', reviewed: false }, false],
    [{ judgeSaid: 'pass', reviewed: true }, true],
    [{ judgeSaid: 'fail', reviewed: false }, true],
  ])('a pass with %j counts: %s', (fields, counts) => {
    expect(parseDataset(JSON.stringify([{ ...good, ...fields }]), file).cases[0].reviewed).toBe(counts);
  });
});

describe('editing', () => {
  const harvested = JSON.stringify(
    [{ ...good, reviewed: false, judgeSaid: 'pass' }, bad],
    null,
    '\t',
  ).replace('"pass",', '"pass", // sure?');

  test('a flip changes the label and the review mark alone, and flipping back leaves the case reviewed', () => {
    const flipped = edited(harvested, (source) => changeAt(source, 0, { expected: 'fail' }));
    expect(flipped).toBe(harvested.replace('"pass", //', '"fail", //').replace('false', 'true'));
    expect(edited(flipped, (source) => changeAt(source, 0, { expected: 'pass' }))).toBe(
      edited(harvested, confirmAll),
    );
    expect(edited(harvested, confirmAll)).toBe(harvested.replace('false', 'true'));
  });

  test('a note and requirement labels each add one line, and an empty note takes its line away', () => {
    const text = clean.replaceAll('\n', '\r\n');
    const noted = edited(text, (source) => changeAt(source, 1, { note: 'says "pear"' }));
    expect(noted).toBe(text.replace('"fail",', '"fail",\r\n      "note": "says \\"pear\\"",'));
    expect(edited(noted, (source) => changeAt(source, 1, { note: '' }))).toBe(text);
    expect(edited(text, (source) => changeAt(source, 1, { requirement: { item: 0, met: false } }))).toBe(
      text.replace('"fail",', '"fail",\r\n      "requirements": [false],'),
    );
  });

  test.each([
    ['fail', [true, false], {}, { expected: 'pass' }, 'pass', [true, null]],
    ['fail', [false, false], {}, { expected: 'pass' }, 'pass', undefined],
    ['pass', [true, true], {}, { expected: 'fail' }, 'fail', undefined],
    ['fail', [true, false], { minScore: 50 }, { expected: 'pass' }, 'pass', [true, false]],
    ['pass', [true, true], { context: 'A source' }, { expected: 'fail' }, 'fail', [true, true]],
    ['pass', [true, true], {}, { requirement: { item: 1, met: false } }, 'fail', [true, false]],
    ['fail', [true, false], {}, { requirement: { item: 1, met: true } }, 'pass', [true, true]],
  ])(
    'a %s with %j and %j agrees with its requirements after %j, and undoes',
    (label, given, more, change, expected, requirements) => {
      const input = { botResponse: 'Hello', rubric: ['Is kind', 'Is brief'], ...more };
      const text = JSON.stringify([{ expected: label, requirements: given, input }], null, 2);
      const { edits, changed } = changeAt({ text, file }, 0, change);
      const after = applyTextEdits(text, edits);
      expect(parseDataset(after, file).cases[0]).toMatchObject({ expected, requirements });
      expect(edited(after, (source) => undoChange(source, changed))).toBe(text);
    },
  );

  test('text with a syntax error is never edited', () => {
    expect(() => changeCase({ text: clean.slice(0, -1), file }, 'any', { expected: 'fail' })).toThrow(
      /not valid JSON/,
    );
    expect(() => appendCases({ text: clean.slice(0, -1), file }, [good])).toThrow(/not valid JSON/);
  });

  test('appended cases are laid out as the file is', () => {
    for (const indent of [2, 4, '\t']) {
      for (const before of [[], [good]]) {
        const text = JSON.stringify({ cases: before }, null, indent);
        expect(edited(text, (source) => appendCases(source, [bad]))).toBe(
          JSON.stringify({ cases: [...before, bad] }, null, indent),
        );
      }
    }
  });

  test('whatever the layout, appending only inserts, and a change reads back', async () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // a, b ]\n', ' /* , */ ');
    await fc.assert(
      fc.property(
        fc.array(gap, { minLength: 3, maxLength: 3 }),
        fc.nat(2),
        fc.boolean(),
        fc.string({ minLength: 1 }),
        ([a, b, c], amount, comma, note) => {
          const before = casesOf('pp ff')
            .slice(0, amount)
            .map((one) => JSON.stringify(one, null, amount));
          const text = `[${a}${before.join(`,${a}`)}${b}${comma && amount ? ',' : ''}${c}]`;
          const edits = appendCases({ text, file }, [bad, good]);
          expect(edits.every(({ length }) => length === 0)).toBe(true);
          const changed = edited(applyTextEdits(text, edits), (source) =>
            changeAt(source, amount, { note, expected: 'pass' }),
          );
          expect(parseDataset(changed, file).cases.slice(amount)).toMatchObject([
            { note, expected: 'pass', input: bad.input },
            good,
          ]);
        },
      ),
      { seed: 4 },
    );
  });

  test('labelling material flips the case that holds it, or adds a reviewed one', () => {
    const label = (input) =>
      parseDataset(
        edited(clean, (source) =>
          labelMaterial(source, { name: 'n', expected: 'fail', judgeSaid: 'fail', input }, '.'),
        ),
        file,
      ).cases;
    expect(label({ ...good.input, model: 'any' }).map(({ expected }) => expected)).toEqual(['fail', 'fail']);
    expect(label({ ...good.input, botResponse: 'New' })[2]).toMatchObject({
      expected: 'fail',
      reviewed: true,
    });
  });
});

describe('writing', () => {
  const third = casesOf('pp pp pp')[2];
  const marked = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

  test.each([
    ['UTF-8', (text) => Buffer.from(marked(text))],
    ['UTF-16LE', (text) => Buffer.from(marked(text), 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(marked(text), 'utf16le').swap16()],
  ])('a file in %s keeps its encoding, mark and line endings', async (_, encode) => {
    const { root, path } = saved(encode(clean));
    await addCasesToFile(path, [third], root);
    const added = { id: loadDataset(path).cases[2].id, ...third };
    expect(readFileSync(path)).toEqual(encode(JSON.stringify({ cases: [good, bad, added] }, null, 2)));
  });

  test('writers at once lose nothing and leave nothing behind', async () => {
    const { root, path } = saved('[]');
    await Promise.all(casesOf('pp '.repeat(6)).map((one) => addCasesToFile(path, [one], root)));
    expect(loadDataset(path).cases).toHaveLength(6);
    expect(readdirSync(root).sort()).toEqual([file, 'package.json']);
  });
});
