/** An AI SDK `LanguageModel` object, from `ai` 6 or 7. */
export interface AppLanguageModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

const specifications = ['v2', 'v3', 'v4'];

export function isLanguageModel(given: unknown): given is AppLanguageModel {
  const model = given as AppLanguageModel | null | undefined;
  return typeof model?.doGenerate === 'function' && specifications.includes(model.specificationVersion);
}
