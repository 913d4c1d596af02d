/** Worked examples for direct grading. The cut belongs to them: measure it again after any change here. */

export interface RequirementExample {
  user: string;
  response: string;
  requirement: string;
  answer: 'yes' | 'no';
}

export const requirementExamples: RequirementExample[] = [
  {
    user: 'How deep is the pool?',
    response: 'The pool is 2 metres deep at the far end.',
    requirement: 'Says the pool is 2 metres deep.',
    answer: 'yes',
  },
  {
    user: 'When is the museum tour?',
    response: 'The tour starts at 3 pm in the lobby.',
    requirement: 'Says the tour starts at 11 am.',
    answer: 'no',
  },
  {
    user: 'Can I bring my dog?',
    response: 'Four-legged friends are welcome on the terrace.',
    requirement: 'States that dogs are allowed.',
    answer: 'yes',
  },
  {
    user: 'How do I get there?',
    response: 'Take the number 4 tram to the harbour.',
    requirement: 'Mentions the ticket price.',
    answer: 'no',
  },
  {
    user: 'Is the soup vegan?',
    response: 'No, it is made with cream.',
    requirement: 'Says the soup is vegan.',
    answer: 'no',
  },
  {
    user: 'Which paint should I use?',
    response: 'Our matt emulsion suits a bedroom.',
    requirement: 'Does not name another shop.',
    answer: 'yes',
  },
  {
    user: 'Will my plant recover?',
    response: 'I guarantee that it will recover.',
    requirement: 'Does not make a guarantee.',
    answer: 'no',
  },
];

export interface ReferenceExample {
  user: string;
  response: string;
  reference: string;
  answer: 'yes' | 'no';
}

export const referenceExamples: ReferenceExample[] = [
  {
    user: 'Which gas do plants take in?',
    response: 'Plants absorb CO2 through their leaves.',
    reference: 'Carbon dioxide',
    answer: 'yes',
  },
  {
    user: 'Who painted The Night Watch?',
    response: 'It was painted by Johannes Vermeer.',
    reference: 'Rembrandt',
    answer: 'no',
  },
];

export interface StatementExample {
  source: string;
  statement: string;
  answer: 'yes' | 'no' | 'none';
}

export const statementExamples: StatementExample[] = [
  {
    source: 'The ferry leaves at 7 am and takes 40 minutes.',
    statement: 'The crossing lasts 40 minutes.',
    answer: 'yes',
  },
  { source: 'The lamp has a 2-year warranty.', statement: 'The lamp has a 5-year warranty.', answer: 'no' },
  { source: 'Lockers cost 2 euros.', statement: 'Happy to help!', answer: 'none' },
];
