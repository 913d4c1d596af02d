// Everything that only an Anthropic call needs, so that it loads as one chunk on the first such call.
export { Anthropic } from '@anthropic-ai/sdk';
export { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
export { imageSize } from 'image-size';
