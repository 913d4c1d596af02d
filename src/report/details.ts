import { resolve } from 'node:path';
import { imageUriOf } from '../engine/input/image.js';
import { promptsOf } from '../engine/prompt-text.js';
import { imageFields, type RecordedInput } from '../records/input.js';
import type { Images, ResultDetail } from '../records/report.js';
import { type AssertionResult, inputOf } from '../records/result.js';
import { isInside } from './paths.js';

/** Everything that the detail pane shows of a result. */
export function detailOf(root: string, result: AssertionResult): ResultDetail {
  return {
    result,
    images: imagesOf(inputOf(result) ?? {}, root, root),
    prompts: result.verdict ? promptsOf(result.verdict) : [],
  };
}

/**
 * An input's images, whose paths are relative to `folder`. A record can come from anywhere and a report can go
 * anywhere, so only real images inside the project are read.
 */
export function imagesOf(input: RecordedInput, root: string, folder: string): Images {
  const images: Images = {};
  for (const field of imageFields) {
    const image = input[field];
    try {
      if (image && (image.startsWith('data:') || isInside(root, resolve(folder, image)))) {
        images[field] = imageUriOf(image, field, folder);
      }
    } catch {
      // The page says that this image cannot be shown, and shows the rest.
    }
  }
  return images;
}
