import { serverAccountOf } from './failure.js';

/** Things that we send unasked, each with the words by which a server refuses it. */
export type Refusals<Name extends string> = Partial<Record<Name, RegExp>>;

const refusedByModel = new Map<string, Set<string>>();

/**
 * Sends a request, and sends it again without whatever optional part the server refuses. What had to go is
 * remembered for `model` only once a request has succeeded without it, since an error can name it by chance.
 */
export async function withoutRefused<Name extends string, Reply>(
  model: string,
  refusals: Refusals<Name>,
  send: (wanted: (name: Name) => boolean) => Promise<Reply>,
): Promise<Reply> {
  const refused = new Set(refusedByModel.get(model));
  for (;;) {
    const sent: Name[] = [];
    try {
      const reply = await send((name) => {
        if (refused.has(name)) return false;
        sent.push(name);
        return true;
      });
      if (refused.size > 0)
        refusedByModel.set(model, new Set([...refused, ...(refusedByModel.get(model) ?? [])]));
      return reply;
    } catch (thrown) {
      const { status = 0, said } = serverAccountOf(thrown);
      const culprit = [400, 404, 422].includes(status) && sent.find((name) => refusals[name]?.test(said));
      if (!culprit) throw thrown;
      refused.add(culprit);
    }
  }
}
