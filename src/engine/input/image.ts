import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { imageSize } from 'image-size';
import { invalidInput } from '../../records/errors.js';
import type { Image } from '../../records/input.js';
import { assertWithinLimit } from '../../records/limits.js';
import type { ImageMediaType } from '../../records/provider.js';

const mediaTypes: Record<string, ImageMediaType> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** Any form of image as a data URI. The media type comes from the bytes, since providers refuse a wrong one. */
export function imageUriOf(image: Image, field: string, folder: string): string {
  const bytes = bytesOf(image, field, folder);
  assertWithinLimit('image', bytes.length);
  return `data:${mediaTypeOf(bytes, field)};base64,${bytes.toString('base64')}`;
}

/** The two halves of a URI from `imageUriOf`. */
export function splitImageUri(uri: string): { mediaType: ImageMediaType; base64: string } {
  return {
    mediaType: uri.slice('data:'.length, uri.indexOf(';')) as ImageMediaType,
    base64: uri.slice(uri.indexOf(',') + 1),
  };
}

function bytesOf(image: Image, field: string, folder: string): Buffer {
  if (typeof image !== 'string') return Buffer.from(image.buffer, image.byteOffset, image.byteLength);
  if (image.startsWith('data:')) return Buffer.from(image.slice(image.indexOf(',') + 1), 'base64');
  // A path that was written on Windows must name the same file in CI.
  const path = resolve(folder, image.replaceAll('\\', '/'));
  let size: number | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile()) size = stats.size;
  } catch {
    // Reported below, without the system's message, which would repeat a whole image pasted as bare base64.
  }
  if (size === undefined) {
    throw invalidInput(
      `${field}: there is no file at ${path.slice(0, 300)}. Pass a Buffer, a data URI or the path of an image.`,
    );
  }
  assertWithinLimit('image', size);
  return readFileSync(path);
}

function mediaTypeOf(bytes: Buffer, field: string): ImageMediaType {
  let mediaType: ImageMediaType | undefined;
  try {
    mediaType = mediaTypes[imageSize(bytes).type ?? ''];
  } catch {
    // Reported below, together with the image formats that no provider takes.
  }
  if (!mediaType) throw invalidInput(`${field} must be a PNG, JPEG, GIF or WebP image.`);
  return mediaType;
}
