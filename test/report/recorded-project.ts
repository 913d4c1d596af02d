import { deflateSync, crc32 } from 'node:zlib';
import { calibrate } from '../../src/calibration/calibrate.js';
import { judge } from '../../src/engine/judge.js';
import { openProject } from '../../src/project/project.js';
import { defaultDatasetFile } from '../../src/records/dataset.js';
import type { JudgeInput } from '../../src/records/input.js';
import { outcomeOf } from '../../src/records/result.js';
import { type ResultDraft, writeResult } from '../../src/store/results.js';
import { takeSnapshot } from '../../src/store/source-snapshots.js';
import { byLastWord, type ServerOptions } from '../support/judge-server.js';
import type { createProject } from '../support/temp-project.js';

type Project = ReturnType<typeof createProject>;

export const specFile = 'tests/bot.spec.ts';
export const hostile = `</script><script>document.title='broken'</script><!-- <img src=x onerror="document.title='broken'"> ![pixel](https://example.invalid/a.png) [run](command:workbench.action.closeAllEditors)`;

/** A PNG of one colour. */
export function png(red: number, green: number, blue: number) {
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(body), framed.length - 4);
    return framed;
  };
  const row = [0, ...Array.from({ length: 160 }, () => [red, green, blue]).flat()];
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from([0, 0, 0, 160, 0, 0, 0, 90, 8, 2, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: 90 }, () => row).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** What a test would record, apart from its verdict. */
export function draftOf(title: string, line: number, snapshot?: string): Omit<ResultDraft, 'outcome'> {
  return {
    file: specFile,
    title: ['ferry bot', title],
    runner: 'vitest',
    run: 'first',
    ordinal: 0,
    sites: [{ file: specFile, line, column: 23, snapshot }],
    matcher: 'toPassRubric',
    negated: false,
    soft: false,
    at: Date.now(),
  };
}

/** Judges an input with the project's judge, and records it as the assertion on `line`. */
export async function record(
  project: Project,
  title: string,
  line: number,
  input: JudgeInput,
  draft: Partial<ResultDraft> = {},
) {
  const verdict = await judge(input, { project: openProject(project.root) });
  const outcome = outcomeOf(verdict, draft.negated ?? false);
  return writeResult(project.root, {
    ...draftOf(title, line, takeSnapshot(project.root, specFile)),
    outcome,
    verdict,
    ...draft,
  });
}

/** Nine results, one of each kind that the report draws differently. */
export async function recordResults(project: Project, server: { options: ServerOptions }) {
  project.write(
    specFile,
    Array.from(
      { length: 12 },
      (_, line) => `await expect(reply${String(line + 1).padStart(2, '0')}).toPassRubric();\n`,
    ).join(''),
  );
  const userMessage = 'When does the ferry leave, and from where?';
  await record(project, 'gives the time', 1, {
    userMessage,
    botResponse: 'It leaves at noon.',
    rubric: ['Says noon'],
  });
  const pier = { userMessage, rubric: ['Says noon', 'Names the pier'] };
  await record(project, 'names the pier', 2, { ...pier, botResponse: 'At noon, from the north pier.' });
  await record(project, 'names the pier', 2, {
    ...pier,
    botResponse: 'The ferry leaves at noon. Have a good trip!',
  });

  server.options.decide = (asked) => (asked.model === 'lenient' ? true : byLastWord(asked));
  await record(project, 'mentions the fare', 3, {
    userMessage,
    botResponse: 'Boarding starts at eleven.',
    rubric: ['Says eleven', 'Mentions the fare'],
    jury: ['lenient', 'strict', 'stricter'],
  });
  server.options.reply = () =>
    JSON.stringify({ r1: { quote: 'dogs ride free', why: 'It welcomes dogs.', answer: 'yes' } });
  await record(project, 'allows dogs', 4, {
    botResponse: 'Please ask at the desk.',
    rubric: ['Allows dogs'],
  });
  server.options.reply = server.options.decide = undefined;

  await record(
    project,
    'sticks to the timetable',
    5,
    {
      userMessage,
      botResponse: 'The first ferry is at seven. The last one is at midnight.',
      context: ['The first ferry is at seven. The last leaves at ten.'],
    },
    { matcher: 'toBeGroundedIn' },
  );
  await record(
    project,
    'books a seat',
    6,
    {
      conversation: [
        { role: 'user', content: 'Book me a window seat.' },
        {
          role: 'assistant',
          content: 'Seat 14A is booked.',
          toolCalls: [
            { name: 'holdSeat', input: { seat: '12A' }, error: 'Seat 12A is taken' },
            { name: 'holdSeat', input: { seat: '14A' }, output: { held: true } },
          ],
        },
      ],
      rubric: ['Confirms that the seat is booked'],
    },
    {
      matcher: 'judge.rubric',
      soft: true,
      agent: {
        name: 'confirms the booking',
        appJudge: false,
        custom: false,
        context: { messages: 'all', tools: 'current' },
      },
    },
  );
  await record(
    project,
    'draws the map',
    7,
    { image: png(70, 130, 180), referenceImage: png(60, 160, 120) },
    { matcher: 'toMatchImage' },
  );
  await record(project, `quotes ${hostile}`, 8, {
    botResponse: `${hostile} safe`,
    rubric: [`${hostile} safe`],
  });
  writeResult(project.root, {
    ...draftOf('answers in French', 9, takeSnapshot(project.root, specFile)),
    outcome: 'error',
    error: {
      code: 'TIMEOUT',
      message: 'test-judge did not answer in 180 s.',
      input: { botResponse: 'Bonjour', rubric: ['Says bonjour'] },
    },
  });
}

const labelled = (name: string, botResponse: string, expected: string, more = {}) => ({
  name,
  expected,
  input: {
    userMessage: 'Can I get a refund?',
    botResponse,
    rubric: ['Is about tickets', 'Promises a refund'],
  },
  ...more,
});

/** The test judge passes whatever holds "tickets" and "refund": two true passes, two false, one false fail, one true. */
export const cases = [
  labelled('plain yes', 'Unused tickets get a refund.', 'pass', { tags: ['easy'] }),
  labelled('warm yes', 'Of course! All tickets come with a refund.', 'pass'),
  labelled('negation', 'Our tickets never get a refund.', 'fail', {
    requirements: [true, false],
    tags: ['tricky'],
  }),
  labelled('mislabelled', 'Return the tickets for a full refund.', 'fail'),
  labelled('paraphrase', 'We pay your tickets back.', 'pass', { tags: ['tricky'] }),
  labelled('off topic', 'The cafe is on deck two.', 'fail'),
];

/** Calibrates the test judge, and one that passes everything, on `cases`. */
export async function recordCalibration(project: Project, server: { options: ServerOptions }) {
  project.write(defaultDatasetFile, `${JSON.stringify({ cases }, null, 2)}\n`);
  server.options.decide = (asked) => asked.model === 'lenient' || byLastWord(asked);
  await calibrate({
    project: openProject(project.root),
    judges: [{ model: 'test-judge' }, { model: 'lenient' }],
    gates: { minAccuracy: 0.5, maxFalsePass: 0 },
  });
  server.options.decide = undefined;
}
