import { Template } from '@huggingface/jinja';
import { JudgeError, messageOf } from '../../../records/errors.js';

export interface ChatTurn {
  role: 'user' | 'assistant';
  content: string;
}

/** A rendered prompt in order. Only a `template` piece may hold control tokens. */
export interface PromptPiece {
  from: 'template' | 'content';
  text: string;
}

export type ChatRenderer = (system: string, turns: ChatTurn[]) => PromptPiece[];

/** Some templates write today's date into the prompt, which would change verdicts and saved prefixes every day. */
const fixedDate = '01 January 2026';

const slot = (index: number): string => `\uE000${index}\uE001`;
const slots = /\uE000(\d+)\uE001/;

/** Renders with a model's own template and thinking off. The template sees placeholders, never the text itself. */
export function chatRenderer(source: string, specialTokens: { bos: string; eos: string }): ChatRenderer {
  // The library lets nothing replace one of its own globals.
  const template = new Template(source.replaceAll('strftime_now', 'fixed_date'));

  const render = (messages: { role: string; content: string }[]): PromptPiece[] => {
    const pieces = template
      .render({
        messages: messages.map(({ role }, index) => ({ role, content: slot(index) })),
        add_generation_prompt: true,
        enable_thinking: false,
        fixed_date: () => fixedDate,
        bos_token: specialTokens.bos,
        eos_token: specialTokens.eos,
      })
      // Some templates open a thought whatever they are told.
      .replace(/<think>\s*$/, '<think>\n\n</think>\n\n')
      .split(slots);
    const shown = new Set(pieces.filter((_, index) => index % 2 === 1));
    if (shown.size < messages.length) throw new Error('it leaves out a message');
    return pieces.map((text, index) =>
      index % 2 === 0
        ? { from: 'template', text }
        : { from: 'content', text: messages[Number(text)]?.content ?? '' },
    );
  };

  return (system, turns) => {
    try {
      return render([{ role: 'system', content: system }, ...turns]);
    } catch {
      // Templates without a system role refuse or drop it, so it opens the first turn.
      try {
        return render(
          turns.map((turn, index) =>
            index === 0 ? { ...turn, content: `${system}\n\n${turn.content}` } : turn,
          ),
        );
      } catch (cause) {
        throw new JudgeError(
          'REQUEST_REJECTED',
          `This model's chat template cannot hold the prompt: ${messageOf(cause)}. Choose another model.`,
          { cause },
        );
      }
    }
  };
}
