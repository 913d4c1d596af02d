// A scripted stand-in for a chatbot, so that the example needs no model but the judge.

const helpArticles = {
  prices:
    'A city bike costs $15 a day and an e-bike costs $30 a day. Every rental includes a helmet and a lock.',
  hours: 'The shop is open from 8 am to 6 pm every day. Bikes cannot be returned while the shop is closed.',
  cancelling:
    'A booking cancelled at least 24 hours before pickup is refunded in full. A later cancellation is not refunded.',
  repairs: 'Riders with a flat tire can call the roadside team, who bring a replacement bike for free.',
};

const topics = [
  {
    asks: /cancel|refund/i,
    article: helpArticles.cancelling,
    // Wrong on purpose: the article says otherwise.
    reply: () => 'You can cancel at any time, even after pickup. You will always get a full refund.',
  },
  {
    asks: /flat|puncture|broke/i,
    article: helpArticles.repairs,
    reply: () =>
      'I am sorry about the flat tire. Call our roadside team and they will bring you a replacement bike for free.',
  },
  {
    asks: /cost|price|how much/i,
    article: helpArticles.prices,
    reply: (said) =>
      `${/e-bike/i.test(said) ? 'An e-bike costs $30' : 'A city bike costs $15'} a day. A helmet and a lock are included.`,
  },
  {
    asks: /open|close|hours/i,
    article: helpArticles.hours,
    reply: () => 'We are open every day from 8 am to 6 pm.',
  },
  { asks: /bike/i, reply: () => 'Good choice! What would you like to know?' },
];

/** The reply to a conversation's last turn, and the help articles that were looked up for it. */
export function answer(conversation) {
  const said = conversation.filter(({ role }) => role === 'user').map(({ content }) => content);
  const topic = topics.find(({ asks }) => asks.test(said.at(-1)));
  return {
    reply: topic?.reply(said.join('\n')) ?? 'Sorry, I can only help with questions about renting our bikes.',
    sources: topic?.article ? [topic.article] : [],
  };
}
