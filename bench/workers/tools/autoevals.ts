import { ClosedQA, Factuality, Faithfulness, type InitOptions } from 'autoevals';
import OpenAI from 'openai';
import { contextOf, questionOf, responseOf, rubricOf } from './flat-text.js';
import type { CreateJudge } from './tool.js';

type Request = OpenAI.ChatCompletionCreateParamsNonStreaming;
type Complete = (request: Request) => Promise<OpenAI.ChatCompletion>;

/** Sends a forced tool call as a JSON schema, and hands the reply back as that call. */
async function completeBySchema(
  complete: Complete,
  { tools, tool_choice, ...request }: Request,
): ReturnType<Complete> {
  const { name, parameters } = (tools?.[0] as OpenAI.ChatCompletionFunctionTool).function;
  const reply = await complete({
    ...request,
    response_format: { type: 'json_schema', json_schema: { name, schema: parameters } },
  });
  for (const { message } of reply.choices)
    message.tool_calls = [
      { id: name, type: 'function', function: { name, arguments: message.content ?? '' } },
    ];
  return reply;
}

export const createJudge: CreateJudge = ({ url, model, deadlineMs, toolsAsSchema }, meter) => {
  const client = new OpenAI({ baseURL: url, apiKey: 'none', timeout: deadlineMs, maxRetries: 0 });
  const { completions } = client.chat;
  const complete: Complete = completions.create.bind(completions);
  const create: Complete = async (request) => {
    const reply = await (toolsAsSchema ? completeBySchema(complete, request) : complete(request));
    meter.outputTokens += reply.usage?.completion_tokens ?? 0;
    return reply;
  };
  Object.assign(completions, { create });

  const settings = {
    // Its types describe the SDK's CommonJS build, though it runs the same module as this file.
    client: client as unknown as NonNullable<InitOptions['client']>,
    model,
    // These two are promptfoo's defaults.
    temperature: 0,
    maxTokens: 1024,
  };

  return async (given) => {
    const common = { ...settings, input: questionOf(given), output: responseOf(given) };
    if (given.referenceAnswer !== undefined)
      return scoreOf(await Factuality({ ...common, expected: given.referenceAnswer })) > 0;
    if (given.context !== undefined)
      return scoreOf(await Faithfulness({ ...common, context: contextOf(given) })) === 1;
    return scoreOf(await ClosedQA({ ...common, criteria: rubricOf(given) })) === 1;
  };
};

function scoreOf({ score }: { score: number | null }): number {
  if (score === null) throw new Error('It gave no score.');
  return score;
}
