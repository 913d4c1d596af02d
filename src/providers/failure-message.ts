import type { Settings } from '../project/settings.js';
import { JudgeError, type JudgeErrorCode, messageOf } from '../records/errors.js';
import type { Backend } from './backend.js';
import { type Failure, readFailure } from './failure.js';
import { scrub, scrubKeyLike, secretsOf, shortestEcho } from './secrets.js';

/** Whose failure it was. */
export interface FailureContext {
  settings: Settings;
  id: string;
  backend: Omit<Backend, 'provider'>;
}

const longestDetail = 400;

/** Turns anything that a provider threw into one line that names the fix and holds no key. */
export function explainFailure(thrown: unknown, context: FailureContext): JudgeError {
  const secrets = secretsOf(context.settings, context.id);
  const clean = (text: string): string => {
    const known = scrub(text.slice(0, 10 * longestDetail), secrets);
    return context.backend.hasUnknownKey ? scrubKeyLike(known, context.id) : known;
  };
  if (thrown instanceof JudgeError) {
    // A placeholder key such as "ollama" must not eat the words of our own advice.
    const real = secrets.filter((secret) => secret.length >= shortestEcho && /[^a-z]/i.test(secret));
    return new JudgeError(thrown.code, scrub(thrown.message, real), causeOf(thrown.cause, clean));
  }
  const failure = readFailure(thrown);
  const detail = clean(failure.detail)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, longestDetail)
    .replace(/[. ]+$/, '');
  const account = [failure.status && `HTTP ${failure.status}`, detail].filter(Boolean).join(': ');
  const [what, advice] = particularWording(failure) ?? wordingOf(failure, context);
  return new JudgeError(
    failure.code,
    `${context.backend.label} ${what} (${account}). ${advice}`,
    causeOf(thrown, clean),
  );
}

/** An SDK's error holds the response and its headers, which test runners print. Only its text is kept. */
function causeOf(thrown: unknown, clean: (text: string) => string): { cause: Error } | undefined {
  if (thrown === undefined || thrown === null) return undefined;
  const cause = new Error(clean(messageOf(thrown)));
  cause.stack = clean(String((thrown as Error).stack ?? cause.message));
  return { cause };
}

function wordingOf({ code, retryAfterMs }: Failure, { id, backend }: FailureContext): [string, string] {
  const { variable = 'its key', source } = backend.key ?? {};
  const key = source ? `${variable} (from ${source})` : variable;
  const wait = retryAfterMs ? ` and asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s` : '';
  const wordings: Partial<Record<JudgeErrorCode, [string, string]>> = {
    AUTH: [`denied access to ${id}`, `${backend.key && !source ? 'Set' : 'Check'} ${key}.`],
    QUOTA: [`has no quota left for ${id}`, `Add credit to the account behind ${key}, or use another judge.`],
    MODEL_NOT_FOUND: [`does not have ${id}`, 'Check the model id.'],
    RATE_LIMITED: [`is rate-limiting ${id}${wait}`, 'Run again later, or with fewer test workers.'],
    SERVER_ERROR: [`failed on ${id}${wait}`, 'Run again later, or use another judge.'],
    UNREACHABLE: ['cannot be reached', 'Check the network and its address.'],
    CONTEXT_EXCEEDED: [
      `cannot fit the material in the context of ${id}`,
      'Shorten the material, or use a judge with a larger context.',
    ],
    TRUNCATED: [
      `cut off ${id} at its token limit`,
      "Raise the judge's maxOutputTokens, or lower its reasoningEffort.",
    ],
    NO_VISION: [`cannot show images to ${id}`, 'Use a vision model.'],
    REFUSED: [`filtered the request to ${id}`, 'Use another judge for this material.'],
    REQUEST_REJECTED: [`rejected the request to ${id}`, 'Fix what it names, or use another judge.'],
    BAD_REPLY: [`gave no usable reply for ${id}`, 'Check its address.'],
  };
  const [what, advice] = wordings[code] ?? [
    `threw an error for ${id}`,
    'Run "judge-lens doctor" to try one call.',
  ];
  return [what, backend.advice?.[code] ?? advice];
}

/** The failures whose fix is one setting, whatever their code. */
function particularWording({ status, detail }: Failure): [string, string] | undefined {
  if (status === 407) {
    return ['is behind a proxy that wants a sign-in', 'Put user:password@ in HTTPS_PROXY or HTTP_PROXY.'];
  }
  if (detail.includes('handle the requested parameters')) {
    return [
      'has no endpoint that takes all of the settings of this judge',
      'Remove its temperature or reasoningEffort, or use another model.',
    ];
  }
  if (detail.includes('anthropic-workspace-id')) {
    return ['needs a workspace for this key', 'Set ANTHROPIC_WORKSPACE_ID to one that the key may use.'];
  }
  return undefined;
}
