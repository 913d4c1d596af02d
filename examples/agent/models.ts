import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { wrapLanguageModel } from 'ai';
import { judgeModel } from 'judge-lens/agent';
import { toolsAsJson } from './tools-as-json.js';

const { AGENT_BASE_URL, AGENT_MODEL, AGENT_TOOLS, APP_JUDGE } = process.env;
if (!AGENT_BASE_URL || !AGENT_MODEL) throw new Error('Set AGENT_BASE_URL and AGENT_MODEL; see README.md.');

// Without supportsStructuredOutputs, this provider drops the schema of every request.
const server = createOpenAICompatible({
  name: 'local',
  baseURL: AGENT_BASE_URL,
  supportsStructuredOutputs: true,
});

export const agentModel = wrapLanguageModel({
  model: server(AGENT_MODEL),
  middleware: AGENT_TOOLS === 'json' ? [toolsAsJson] : [],
});

/** The app's own LanguageModel, or else the project's judge (JUDGE_MODEL). */
export const judge = APP_JUDGE ? server(APP_JUDGE) : judgeModel();
