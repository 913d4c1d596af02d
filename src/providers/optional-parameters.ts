import { hash } from 'node:crypto';
import type { JsonSchema } from '../records/provider.js';
import { readFailure, serverAccountOf } from './failure.js';

/** Things that we send unasked, each with the words by which a server refuses it. The first match goes first. */
export type Refusals<Name extends string> = Partial<Record<Name, RegExp>>;

/** Whether to send an optional part. With a `schema`, a refusal holds only for requests with that schema. */
export type Wanted<Name extends string> = (name: Name, schema?: JsonSchema) => boolean;

const refusedByModel = new Map<string, Set<string>>();

/**
 * Sends a request, and sends it again without whatever optional part the server refuses. What had to go is
 * remembered for `model` only once a request has succeeded without it, since an error can name it by chance.
 */
export async function withoutRefused<Name extends string, Reply>(
  model: string,
  refusals: Refusals<Name>,
  send: (wanted: Wanted<Name>) => Promise<Reply>,
): Promise<Reply> {
  const refusedNow = new Set<string>();
  for (;;) {
    const sent = new Map<string, string>();
    try {
      const reply = await send((name, schema) => {
        const part = schema ? `${name} ${hash('sha256', JSON.stringify(schema))}` : name;
        if (refusedNow.has(part) || refusedByModel.get(model)?.has(part)) return false;
        sent.set(name, part);
        return true;
      });
      const remembered = refusedByModel.get(model) ?? new Set();
      for (const part of refusedNow) remembered.add(part);
      refusedByModel.set(model, remembered);
      return reply;
    } catch (thrown) {
      const { status = 0, said } = serverAccountOf(thrown);
      // A reply that ran out of tokens names the cap without refusing it.
      if (![400, 404, 422].includes(status) || readFailure(thrown).code === 'TRUNCATED') throw thrown;
      const [culprit] = (Object.keys(refusals) as Name[])
        .filter((name) => refusals[name]?.test(said))
        .flatMap((name) => sent.get(name) ?? []);
      if (!culprit) throw thrown;
      refusedNow.add(culprit);
    }
  }
}
