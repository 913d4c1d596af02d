import type { ProviderRequest } from '../../records/provider.js';
import { readFailure, serverAccountOf } from '../failure.js';
import type { ChatReply } from './chat-reply.js';

/** The room given to a model that has spent its whole cap on thinking. */
const longThinkingRoom = 24_000;
/** Only the room with which a long thinker has answered, since a server may refuse every call that asks for more. */
const roomByModel = new Map<string, number>();

/** Sends with the tokens to add to the cap. */
type Send = (room: number) => Promise<ChatReply>;

/** Sends a request with `usual` room for hidden thinking, and again with more if thinking used it up. */
export async function withThinkingRoom(
  model: string,
  { tuning, firstTokenProbabilities }: ProviderRequest,
  usual: number,
  send: Send,
): Promise<ChatReply> {
  if (tuning?.maxOutputTokens !== undefined) return send(0);
  const room = firstTokenProbabilities ? 0 : (roomByModel.get(model) ?? usual);
  try {
    const first = await withinBudget(room, send);
    const ranOut = first.reply.stop === 'length' && first.reply.showsThinking && !firstTokenProbabilities;
    if (!ranOut || first.room < room || room === longThinkingRoom) return first.reply;
  } catch (thrown) {
    // Azure reports a cap that thinking used up as an HTTP 400.
    if (readFailure(thrown).code !== 'TRUNCATED' || room === longThinkingRoom) throw thrown;
  }
  const second = await withinBudget(longThinkingRoom, send);
  if (second.reply.stop === 'end' && !firstTokenProbabilities) roomByModel.set(model, second.room);
  return second.reply;
}

/** Groq counts the cap against a minute's budget of tokens, and refuses a request that could exceed it. */
async function withinBudget(room: number, send: Send): Promise<{ reply: ChatReply; room: number }> {
  try {
    return { reply: await send(room), room };
  } catch (thrown) {
    const { status, said } = serverAccountOf(thrown);
    if (status !== 413 || room === 0) throw thrown;
    const [, limit, requested] = /Limit (\d+), Requested (\d+)/.exec(said) ?? [];
    const excess = Number(requested) - Number(limit);
    if (excess > room) throw thrown;
    const halved = room > 1024 ? Math.floor(room / 2) : 0;
    return withinBudget(excess > 0 ? room - excess : halved, send);
  }
}
