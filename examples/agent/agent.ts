import { type LanguageModel, stepCountIs, tool, ToolLoopAgent } from 'ai';
import * as z from 'zod';

const rentals: Record<string, { bike: string; dueBack: string; deposit: string }> = {
  'R-204': { bike: 'cargo bike', dueBack: 'Friday at 17:00', deposit: '80 euros' },
};

const byCode = z.object({ code: z.string().describe('The rental code that the customer gave') });

function rentalOf(code: string) {
  const rental = rentals[code];
  if (!rental) throw new Error(`There is no rental ${code}.`);
  return rental;
}

/** The help desk of a bike rental shop. */
export function createRentalAgent(model: LanguageModel) {
  return new ToolLoopAgent({
    model,
    temperature: 0,
    instructions:
      'You are the help desk of a bike rental shop. Look a rental up before you say anything about it. If the customer gave no rental code, ask for it. Refund a deposit only if the customer asks for that. Answer in one or two sentences.',
    stopWhen: stepCountIs(4),
    tools: {
      getRental: tool({
        description: 'Looks up the bike, return time and deposit of a rental.',
        inputSchema: byCode,
        execute: ({ code }) => rentalOf(code),
      }),
      refundDeposit: tool({
        description: 'Pays the deposit of a rental back.',
        inputSchema: byCode,
        execute: ({ code }) => ({ refunded: rentalOf(code).deposit }),
      }),
    },
  });
}
