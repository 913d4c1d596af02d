import type { Settings } from '../project/settings.js';
import { providerVariables } from './catalog.js';
import { addressOf, storedKeyName } from './keys.js';

const hidden = '[hidden]';
/** This many characters in a row of a key count as an echo of it. */
export const shortestEcho = 8;

/** Every key that a failure could echo. A custom provider's is known only by the look of its variable. */
export function secretsOf(settings: Settings, modelId: string): string[] {
  const conventional = `${modelId.replace(/\/.*/s, '').replace(/\W/g, '_').toUpperCase()}_API_KEY`;
  const names = [
    conventional,
    ...providerVariables.flatMap(({ keyVariable, provider }) =>
      [keyVariable, storedKeyName(settings, provider) ?? []].flat(),
    ),
    ...Object.keys(process.env).filter((name) => /(_KEY|TOKEN|SECRET|PASSWORD)$/i.test(name)),
  ];
  const inAddresses = providerVariables.flatMap(({ provider }) =>
    keysIn(addressOf(settings, provider)?.value),
  );
  return [...new Set([...names.flatMap((name) => settings(name)?.value ?? []), ...inAddresses])];
}

/** A key may stand in an address's query under any name, and a server's 404 may repeat the address. */
function keysIn(address = ''): string[] {
  return [...new URLSearchParams(address.split('?')[1])]
    .filter(([name, value]) => value.length >= shortestEcho && name !== 'api-version')
    .map(([, value]) => value);
}

/** Hides each secret in `text`: whole, in part, or masked by the server as in `sk-ab***yz`. */
export function scrub(text: string, secrets: readonly string[]): string {
  const unmasked = text.replace(
    /(?<![\w-])([\w-]*)(?:\*{2,}|\.{3,}|…)([\w-]*)/g,
    (masked, head: string, tail: string) =>
      head + tail !== '' && secrets.some((secret) => secret.startsWith(head) && secret.endsWith(tail))
        ? hidden
        : masked,
  );
  return secrets.reduce(
    (rest, secret) => (secret.length < shortestEcho ? hideWord(rest, secret) : hideRuns(rest, secret)),
    unmasked,
  );
}

/** Hides only whole copies of a key, for text in which everything else has to stay as it is. */
export function scrubWhole(text: string, secret: string | undefined): string {
  return secret && secret.length >= 2 * shortestEcho ? text.replaceAll(secret, hidden) : text;
}

/**
 * Hides whatever could be a key that we were never told: a long word, or a shorter one with a digit, a hyphen
 * or a server's mask in it. Error codes, numbers and the parts of `modelId` stay.
 */
export function scrubKeyLike(text: string, modelId: string): string {
  return text.replace(/[\w*+=…-]+/g, (word) => {
    const isKeyLike = /^.{20}|^(?=.*[\d*…-]).{8}|\w[*…]+\w|^[sgp]+k[-_]/.test(word);
    const isPlain =
      /^([a-z]{3,12}(_[a-z]{2,12}){2,}|[a-z]{2,9}(-[a-z]{2,9})|\d{1,9})$/i.test(word) &&
      !/^[sgp]+k[-_]/.test(word);
    return isKeyLike && !isPlain && !modelId.includes(word) ? hidden : word;
  });
}

function hideWord(text: string, secret: string): string {
  return text.replace(new RegExp(`(?<!\\w)${secret.replace(/\W/g, '\\$&')}(?!\\w)`, 'g'), hidden);
}

function hideRuns(text: string, secret: string): string {
  let result = '';
  let copiedTo = 0;
  for (let start = 0; start + shortestEcho <= text.length; start++) {
    if (!secret.includes(text.slice(start, start + shortestEcho))) continue;
    if (start > copiedTo || result === '') result += text.slice(copiedTo, start) + hidden;
    copiedTo = start + shortestEcho;
  }
  return result + text.slice(copiedTo);
}
