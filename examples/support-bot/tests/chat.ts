import type { APIRequestContext } from '@playwright/test';

interface Turn {
  role: 'user' | 'assistant';
  content: string;
}

/** Sends each message in turn to the API that the page uses, so no browser is needed. */
export async function chat(request: APIRequestContext, ...messages: string[]) {
  const conversation: Turn[] = [];
  let answer = { reply: '', sources: [] as string[] };
  for (const content of messages) {
    conversation.push({ role: 'user', content });
    const response = await request.post('/api/chat', { data: { conversation }, failOnStatusCode: true });
    answer = await response.json();
    conversation.push({ role: 'assistant', content: answer.reply });
  }
  return { botResponse: answer.reply, sources: answer.sources, conversation };
}
