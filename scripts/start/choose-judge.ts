import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../src/project/project.js';
import { settingsFiles } from '../../src/project/settings.js';
import { recommendedModels } from '../../src/providers/catalog.js';
import { fetchModel } from '../../src/providers/embedded/fetch-model.js';
import { HubRefusal } from '../../src/providers/embedded/hub.js';
import { sourceOf } from '../../src/providers/embedded/model-source.js';
import { JudgeError, messageOf } from '../../src/records/errors.js';

const prefix = 'embedded/';
const [recommended, onOllama] = recommendedModels;
const firstLookModel = `${prefix}HuggingFaceTB/SmolLM3-3B`;

const otherWays = `Other ways to get a judge are to set JUDGE_MODEL, before npm start, to one of:
  ${onOllama.id}, which needs ${onOllama.needs}
  anthropic/<model> or openai/<model>, with ANTHROPIC_API_KEY or OPENAI_API_KEY
  a model on any OpenAI-compatible server, with JUDGE_GATEWAY_BASE_URL
  embedded/<the path of a GGUF file>`;

/** Readies the judge that `JUDGE_MODEL` names. With none named, it picks one and pins it in the project's `.env`. */
export async function chooseJudge(project: Project, say: (line: string) => void): Promise<void> {
  const named = project.settings('JUDGE_MODEL');
  let model = named?.value ?? recommended.id;
  try {
    await download(project, model).catch((error: unknown) => {
      if (named || !(error instanceof JudgeError && error.cause instanceof HubRefusal)) throw error;
      say(`The hub refused the recommended judge, ${model}: ${error.cause.message}.`);
      model = firstLookModel;
      say(`Using ${model} instead.`);
      return download(project, model);
    });
  } catch (cause) {
    throw new Error(`${messageOf(cause)}\nNothing was judged. ${otherWays}`, { cause });
  }

  if (!named) appendFileSync(join(project.root, settingsFiles.dotenv), `\nJUDGE_MODEL=${model}\n`);
  say(`The judge is ${model} (${named ? `from ${named.source}` : `now pinned in ${settingsFiles.dotenv}`}).`);
  if (model === firstLookModel) say('This judge is for a first look only: it is small, and sometimes wrong.');
}

async function download(project: Project, id: string): Promise<void> {
  if (!id.startsWith(prefix)) return;
  const source = sourceOf(project, id.slice(prefix.length));
  if (source.kind === 'hub') await fetchModel(project.settings, source, new AbortController().signal);
}
