import { failingWords } from './stub-judge.js';

export interface GeneratedCase {
  name: string;
  expected: 'pass' | 'fail';
  input: { userMessage: string; botResponse: string; rubric: string[] };
}

/** Distinct one-requirement cases, labelled as the stub judges them. Every third one fails. */
export function generateCases(count: number): GeneratedCase[] {
  return Array.from({ length: count }, (_, order) => {
    const passes = order % 3 !== 0;
    const news = passes ? 'It ships on Tuesday' : `${failingWords} when it ships`;
    return {
      name: `order-${order}`,
      expected: passes ? 'pass' : 'fail',
      input: {
        userMessage: `When does order ${order} ship?`,
        botResponse: `Thanks for asking about order ${order}. ${news}, and you will get a tracking link by email once the carrier has scanned the parcel.`,
        rubric: [`Says that order ${order} ships on Tuesday.`],
      },
    };
  });
}
