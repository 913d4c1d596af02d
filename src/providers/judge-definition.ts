import type { Policy } from '../project/policy.js';
import type { JudgeEntry } from '../records/config.js';
import { JudgeError } from '../records/errors.js';
import type { AppLanguageModel } from '../records/language-model.js';
import { parseModelId } from './model-id.js';

/** The part of a policy that gives names and ids their meaning. */
export type JudgePolicy = Pick<Policy, 'judges'> & Partial<Pick<Policy, 'providers'>>;

/** A model and the way that it is asked: what a judge's name or a model id stands for. */
export interface JudgeDefinition extends Omit<JudgeEntry, 'model'> {
  /** As the user wrote it, which is how it is shown. */
  name: string;
  model: string | AppLanguageModel;
  /** The entry that gives the model. Absent when `name` is itself a model id. */
  definedBy?: string;
}

/** Follows a name to its model. An entry takes what it leaves unset from the judge or id that it builds on. */
export function defineJudge(policy: JudgePolicy, name: string): JudgeDefinition {
  const entries = new Map(Object.entries(policy.judges ?? {}));
  const followed: string[] = [];
  let settings: JudgeEntry = {};
  let model: JudgeDefinition['model'] = name;
  while (typeof model === 'string') {
    const entry: JudgeEntry | undefined = entries.get(model);
    if (entry?.model === undefined) {
      settings = { ...withoutUnset(entry ?? entryForId(policy, model)), ...settings };
      break;
    }
    if (followed.includes(model)) throw circular([...followed, model]);
    followed.push(model);
    settings = { ...withoutUnset(entry), ...settings };
    model = entry.model;
  }
  return { ...settings, name, model, definedBy: followed.at(-1) };
}

/** The entries that have a model of their own, as opposed to those that configure an id. */
export function judgeNames({ judges = {} }: JudgePolicy): string[] {
  return Object.keys(judges).filter((name) => judges[name]?.model !== undefined);
}

/** An entry configures every spelling of its id. */
function entryForId({ judges = {}, providers }: JudgePolicy, written: string): JudgeEntry {
  const { id } = parseModelId(written, providers);
  const found = Object.entries(judges).find(
    ([key, { model }]) => model === undefined && parseModelId(key, providers).id === id,
  );
  return found?.[1] ?? {};
}

function withoutUnset(entry: JudgeEntry): JudgeEntry {
  return Object.fromEntries(Object.entries<unknown>(entry).filter(([, value]) => value !== undefined));
}

function circular(names: string[]): JudgeError {
  return new JudgeError(
    'INVALID_CONFIG',
    `The judges in the config file go round in a circle: ${names.join(' → ')}. Give one of them a model id, such as gateway/${names.at(-1)}.`,
  );
}
