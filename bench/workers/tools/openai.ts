import OpenAI from 'openai';
import { exchangeTextOf, rubricOf } from './flat-text.js';
import type { CreateJudge } from './tool.js';

/** The least that a judge on the `openai` SDK can do: no cache, no validation and no evidence. */
export const createJudge: CreateJudge = ({ url, model }) => {
  const client = new OpenAI({ baseURL: url, apiKey: 'none' });
  return async (input) => {
    const content = `${exchangeTextOf(input)}\nRubric: ${rubricOf(input)}\nReply as JSON: {"pass": boolean}`;
    const { choices } = await client.chat.completions.create({
      model,
      messages: [{ role: 'user', content }],
    });
    return (JSON.parse(choices[0]?.message.content ?? '') as { pass: boolean }).pass;
  };
};
