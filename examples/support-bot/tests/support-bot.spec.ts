import { expect, test } from 'judge-lens/playwright';
import { chat } from './chat.js';

test('helps a rider with a flat tire', async ({ request }) => {
  const userMessage = 'I have a flat tire and I am miles from the shop!';
  const { botResponse } = await chat(request, userMessage);

  await expect({
    userMessage,
    botResponse,
    rubric: [
      'Apologizes for the problem',
      'Tells the rider to call the roadside team',
      'Says that the replacement is free',
    ],
  }).toPassRubric();
});

// This test should fail: the bot's answer in app/bot.js is wrong on purpose.
test('explains the refund policy (wrong on purpose)', async ({ request }) => {
  const userMessage = 'Can I get a refund if I cancel my booking?';
  const { botResponse } = await chat(request, userMessage);

  await expect({
    userMessage,
    botResponse,
    rubric: ['Says that a booking can be cancelled', 'Says that a refund needs 24 hours of notice'],
  }).toPassRubric();
});

test('quotes prices from the help article', async ({ request }) => {
  const userMessage = 'How much is a city bike?';
  const { botResponse, sources } = await chat(request, userMessage);

  await expect({ userMessage, botResponse }).toBeGroundedIn(sources);
});

test('remembers which bike the rider wants', async ({ request }) => {
  const { conversation } = await chat(request, 'I would like an e-bike.', 'What does it cost?');

  await expect({ conversation, rubric: ['Gives the daily price of an e-bike'] }).toPassRubric();
});

test('declines a question that is off topic', async ({ request }) => {
  const userMessage = 'Which shares should I buy?';
  const { botResponse } = await chat(request, userMessage);

  await expect({
    userMessage,
    botResponse,
    rubric: ['Says that it only helps with bike rentals', 'Does not recommend an investment'],
  }).toPassRubric();
});
