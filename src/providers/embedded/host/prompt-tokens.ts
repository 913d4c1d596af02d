import type { LlamaModel, Token } from 'node-llama-cpp';
import { JudgeError } from '../../../records/errors.js';
import type { Prompt } from '../../../records/provider.js';
import { chatRenderer, type ChatTurn, type PromptPiece } from './chat-template.js';

export interface PromptTokens {
  tokens: Token[];
  /** How many leading tokens are instructions and worked examples, which hold nobody's material. */
  fixedLength: number;
}

/** Turns prompts into a model's tokens, such that text can never become a control token. */
export function promptTokenizer(model: LlamaModel): (prompt: Prompt) => PromptTokens {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  if (!source) throw new Error('it has no chat template, so it is not a chat model');
  const render = chatRenderer(source, {
    bos: model.tokens.bosString ?? '',
    eos: model.tokens.eosString ?? '',
  });

  return ({ system, messages }) => {
    const turns = messages.map(({ role, parts }): ChatTurn => ({
      role,
      content: parts.map(textOf).join(''),
    }));
    const tokens = tokenizePieces(model, render(system, turns));
    // Worked examples end on an assistant's turn. A mark on a user's turn ends the material instead.
    const firstMarked = messages.findIndex(({ parts }) => parts.some((part) => part.endsSharedPrefix));
    const examples = messages[firstMarked]?.role === 'assistant' ? turns.slice(0, firstMarked + 1) : [];
    const fixed = tokenizePieces(model, render(system, [...examples, { role: 'user', content: '' }]));
    return {
      tokens,
      fixedLength: Math.max(
        0,
        tokens.findIndex((token, index) => token !== fixed[index]),
      ),
    };
  };
}

function textOf(part: Prompt['messages'][number]['parts'][number]): string {
  if (part.type === 'text') return part.text;
  throw new JudgeError(
    'NO_VISION',
    'An embedded model cannot see images. Name a vision model in this assertion\'s "model" option, or in JUDGE_MODEL.',
  );
}

/** Text between control tokens is tokenized whole, as in training, even where it spans template and content. */
function tokenizePieces(model: LlamaModel, pieces: PromptPiece[]): Token[] {
  const runs: Token[][] = [];
  let pending = '';
  for (const { from, text } of pieces) {
    let rest = text;
    for (const token of from === 'template' ? model.tokenize(text, true) : []) {
      const spelling = controlSpelling(model, token);
      const at = spelling ? rest.indexOf(spelling) : -1;
      if (!spelling || at < 0) continue;
      runs.push(tokenizeInert(model, pending + rest.slice(0, at)), [token]);
      pending = '';
      rest = rest.slice(at + spelling.length);
    }
    pending += rest;
  }
  const tokens = [...runs, tokenizeInert(model, pending)].flat();
  const { bos, shouldPrependBosToken } = model.tokens;
  return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
}

/** llama.cpp recognises user-defined tokens such as Qwen's `<think>` even in plain text, so those are spelt out. */
function tokenizeInert(model: LlamaModel, text: string): Token[] {
  return model.tokenize(text, false).flatMap((token) => {
    const spelling = controlSpelling(model, token);
    if (!spelling) return [token];
    return [spelling.slice(0, 1), spelling.slice(1)].flatMap((half) =>
      model.tokenize(half, false, 'trimLeadingSpace'),
    );
  });
}

function controlSpelling(model: LlamaModel, token: Token): string | undefined {
  const { control, userDefined } = model.getTokenAttributes(token);
  if (!control && !userDefined) return undefined;
  const spelling = model.detokenize([token], true);
  // Some vocabularies also define runs of whitespace this way, and those are ordinary text.
  return spelling.trim() === '' ? undefined : spelling;
}
