import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseDotenv } from 'dotenv';
import { getNodeValue } from 'jsonc-parser';
import * as z from 'zod';
import { JudgeError } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import { parseJsonText } from './json-text.js';
import { readTextFile } from './text-file.js';

/** A setting's value, and where it came from in words. */
export interface Setting {
  value: string;
  source: string;
}

/** Looks up a variable such as `JUDGE_MODEL`. A blank value counts as unset. */
export type Settings = (name: string) => Setting | undefined;

/** Named values from one place. */
export interface SettingsLayer {
  source: string;
  values: Readonly<Record<string, unknown>>;
}

export const settingsFiles = { dotenv: '.env', environments: 'env/environments.json' };

const fromProcess: SettingsLayer = {
  source: 'the process environment',
  // A test may replace the whole object.
  get values() {
    return process.env;
  },
};

/** The process environment alone, for code that runs outside any project. */
export const processSettings: Settings = (name) => lookUp([fromProcess], name);

const blockSchema = z.record(z.string(), z.unknown());

/** Reads a project's settings, strongest first: the process, `env/environments.json`, `.env`, then `fallbacks`. */
export function loadSettings(root: string, fallbacks: readonly SettingsLayer[]): Settings {
  const dotenvPath = join(root, settingsFiles.dotenv);
  const fromDotenv: SettingsLayer = {
    source: settingsFiles.dotenv,
    // The file is shared with the app, so a byte that is not UTF-8 matters only in a value that we use.
    values: existsSync(dotenvPath)
      ? parseDotenv(readTextFile(dotenvPath, 'INVALID_CONFIG', { fatal: false }))
      : {},
  };
  const blocks = readEnvironments(join(root, settingsFiles.environments));
  const fromBlock = (name: string): SettingsLayer => ({
    source: `${settingsFiles.environments} (${name})`,
    values: blockSchema.safeParse(blocks[name]).data ?? {},
  });
  const common = fromBlock('common');
  const testEnv = lookUp([fromProcess, common, fromDotenv], 'TEST_ENV');
  const named = Object.keys(blocks).filter(
    (name) => name !== 'common' && blockSchema.safeParse(blocks[name]).success,
  );
  if (testEnv && named.length > 0 && !(testEnv.value in blocks)) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `TEST_ENV is "${testEnv.value}" (from ${testEnv.source}), but ${settingsFiles.environments} has only: ${named.join(', ')}. Fix the name, or add that block.`,
    );
  }
  const layers = [
    fromProcess,
    ...(testEnv ? [fromBlock(testEnv.value)] : []),
    common,
    fromDotenv,
    ...fallbacks,
  ];
  return (name) => lookUp(layers, name);
}

function readEnvironments(path: string): Record<string, unknown> {
  if (!existsSync(path)) return {};
  const tree = parseJsonText(readTextFile(path, 'INVALID_CONFIG'), path, 'INVALID_CONFIG');
  const blocks = blockSchema.safeParse(getNodeValue(tree));
  if (!blocks.success) throw new JudgeError('INVALID_CONFIG', `${path}: ${describeIssues(blocks.error)}.`);
  const stray = Object.keys(blocks.data).find((name) => name.startsWith('JUDGE_'));
  if (stray) throw new JudgeError('INVALID_CONFIG', `${path}: move ${stray} into the "common" block.`);
  return blocks.data;
}

function lookUp(layers: readonly SettingsLayer[], name: string): Setting | undefined {
  for (const { source, values } of layers) {
    const raw = values[name];
    if (raw === undefined || raw === null) continue;
    const value = typeof raw === 'string' ? raw.trim() : JSON.stringify(raw);
    if (source === settingsFiles.dotenv && value.includes('\uFFFD')) {
      throw new JudgeError('INVALID_CONFIG', `${name} (from ${source}) is not UTF-8 text. Save it as UTF-8.`);
    }
    if (value !== '') return { value, source };
  }
  return undefined;
}
