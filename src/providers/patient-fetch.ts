import { Agent, fetch as undiciFetch } from 'undici';

const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** A fetch with no time limit of its own. */
export const patientFetch: typeof fetch = (input, init) =>
  (undiciFetch as typeof fetch)(input, { ...init, dispatcher });
