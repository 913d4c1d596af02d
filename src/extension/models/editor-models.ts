import * as vscode from 'vscode';
import { imageCountOf, textOf, wholeTextOf } from '../../providers/prompt-parts.js';
import { JudgeError } from '../../records/errors.js';
import type { JudgeProvider, ProviderReply, ProviderRequest } from '../../records/provider.js';

export const editorPrefix = 'vscode/';

/** The editor's language models as judges. The API takes text alone, and has no system role. */
export const editorModels: JudgeProvider = { complete, concurrency: 2 };

async function complete(request: ProviderRequest): Promise<ProviderReply> {
  const id = editorPrefix + request.model;
  if (imageCountOf(request) > 0) {
    throw new JudgeError('NO_VISION', `${id} cannot be sent images. Use another judge for this assertion.`);
  }
  if (request.tuning) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `The editor's models take no ${Object.keys(request.tuning).join(' or ')}. Remove it from the judge that uses ${id}.`,
    );
  }
  const model = await modelNamed(request.model);
  const cancellation = new vscode.CancellationTokenSource();
  request.signal.addEventListener('abort', () => cancellation.cancel());
  try {
    const tokens = await model.countTokens(wholeTextOf(request), cancellation.token);
    if (tokens > model.maxInputTokens) {
      throw new JudgeError(
        'CONTEXT_EXCEEDED',
        `${id} reads ${model.maxInputTokens} tokens, and this takes ${tokens}. Use a judge with a longer context.`,
      );
    }
    const messages = request.messages.map(({ role, parts }, index) =>
      role === 'user'
        ? vscode.LanguageModelChatMessage.User((index === 0 ? `${request.system}\n\n` : '') + textOf(parts))
        : vscode.LanguageModelChatMessage.Assistant(textOf(parts)),
    );
    const justification = 'Judge Lens asks the model to grade a response against a rubric.';
    const reply = await model.sendRequest(messages, { justification }, cancellation.token);
    let text = '';
    for await (const piece of reply.text) text += piece;
    return { text, stop: 'end' };
  } catch (cause) {
    if (!(cause instanceof vscode.LanguageModelError)) throw cause;
    throw new JudgeError('REQUEST_REJECTED', `The editor did not run ${id}: ${cause.message}`, { cause });
  } finally {
    cancellation.dispose();
  }
}

async function modelNamed(name: string): Promise<vscode.LanguageModelChat> {
  const models = await vscode.lm.selectChatModels();
  const model = models.find(({ id }) => id === name) ?? models.find(({ family }) => family === name);
  if (model) return model;
  const offered = models.map(({ id }) => editorPrefix + id).join(', ') || 'none; sign in to a chat provider';
  throw new JudgeError('MODEL_NOT_FOUND', `The editor has no model "${name}". It has: ${offered}.`);
}
