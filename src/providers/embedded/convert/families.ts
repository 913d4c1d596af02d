import * as z from 'zod';
import { type Quantization, q4, q8 } from './quantize.js';

/** A line of models that can be converted from safetensors, and what sets it apart. */
export interface Family {
  name: string;
  /** Both the `model_type` in `config.json` and llama.cpp's architecture. */
  architecture: 'llama' | 'smollm3';
  /** What llama.cpp calls the pre-tokenizer, and the steps in `tokenizer.json` that it stands for. */
  preTokenizer: { name: string; steps: z.ZodType };
  /** The file that holds the chat template. */
  templateFile: 'tokenizer_config.json' | 'chat_template.jinja';
  weightFiles: string[];
  quantization: Quantization;
}

const stepsOf = (first: string): z.ZodType =>
  z.tuple([z.object({ type: z.literal(first) }), z.object({ type: z.literal('ByteLevel') })]);

const families: Family[] = [
  {
    name: 'SmolLM2',
    architecture: 'llama',
    preTokenizer: { name: 'smollm', steps: stepsOf('Digits') },
    templateFile: 'tokenizer_config.json',
    weightFiles: ['model.safetensors'],
    quantization: q8,
  },
  {
    name: 'SmolLM3',
    architecture: 'smollm3',
    preTokenizer: { name: 'smaug-bpe', steps: stepsOf('Split') },
    templateFile: 'chat_template.jinja',
    weightFiles: ['model-00001-of-00002.safetensors', 'model-00002-of-00002.safetensors'],
    // On a CPU it reads a prompt almost twice as fast as Q8_0 or Q4_K_M.
    quantization: q4,
  },
];

/** The family that a repository's name puts it in. */
export function familyNamed(repository: string): Family | undefined {
  const name = repository.slice(repository.indexOf('/')).toLowerCase();
  return name.includes('gguf')
    ? undefined
    : families.find((family) => name.includes(family.name.toLowerCase()));
}
