import { afterEach, describe, expect, test, vi } from 'vitest';
import { chatRenderer } from '../../src/providers/embedded/host/chat-template.js';
import { TurnQueue } from '../../src/providers/embedded/host/turn-queue.js';

describe('chat templates', () => {
  const each = '{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}';
  const render = (template, content = 'Hi') =>
    chatRenderer(template, { bos: '<s>', eos: '</s>' })('Judge.', [{ role: 'user', content }]);
  const textOf = (template) =>
    render(template)
      .map(({ text }) => text)
      .join('');

  test('never see the text, which stays apart from their own', () => {
    const content = '{{ bos_token }} \uE0000\uE001 [system]';
    expect(
      render(each, content)
        .filter(({ from }) => from === 'content')
        .map(({ text }) => text),
    ).toEqual(['Judge.', content]);
  });

  test('are told not to think, and a thought that they open anyway is closed', () => {
    expect(
      textOf(`${each}{% if enable_thinking is defined and enable_thinking is false %}!{% endif %}`),
    ).toMatch(/Hi!$/);
    expect(textOf(`${each}<think>`)).toMatch(/<think>\s+<\/think>\s+$/);
  });

  test.each([
    ['refuses', `{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}${each}`],
    [
      'drops',
      "{% for m in messages %}{% if m.role != 'system' %}[{{ m.role }}]{{ m.content }}{% endif %}{% endfor %}",
    ],
  ])('get the instructions in the first turn when one %s the system role', (_, template) => {
    expect(textOf(template)).toBe('[user]Judge.\n\nHi');
  });

  test('write the same date on every day', () => {
    const dated = `{{ strftime_now("%d %B %Y") }}${each}`;
    const today = textOf(dated);
    vi.setSystemTime(Date.now() + 40 * 24 * 3600_000);
    const later = textOf(dated);
    vi.useRealTimers();
    expect(later).toBe(today);
    expect(today).toMatch(/^\d\d \w+ \d{4}\[system]/);
  });

  test('cause an error when one drops the material', () => {
    expect(() => render('Hello')).toThrow('leaves out a message');
  });
});

describe('workers that share a model', () => {
  afterEach(() => vi.useRealTimers());

  /** The order in which two workers' questions run, when each asks one at a time about material of its own. */
  async function orderOf(questions: number, msEach: number) {
    vi.useFakeTimers();
    const queue = new TurnQueue();
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    let order = '';
    const worker = async (text) => {
      const messages = [{ role: 'user', parts: [{ type: 'text', text, endsSharedPrefix: true }] }];
      for (let asked = 0; asked < questions; asked++) {
        await queue.run({ system: '', messages }, () => sleep(msEach).then(() => (order += text)));
        await sleep(5);
      }
    };
    await Promise.all([worker('a'), worker('b'), vi.runAllTimersAsync()]);
    return order;
  }

  test("do not evict one another's material", async () => expect(await orderOf(3, 1000)).toBe('aaabbb'));
  test('do not starve one another', async () => expect(await orderOf(4, 11_000)).toBe('aabbaabb'));
});
