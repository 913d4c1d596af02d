// Worked examples for direct grading. The default cut belongs to them, so measure it again after any change.
// They are terse because a model reads each new token more slowly the more tokens come before it.

type Answer = 'Yes' | 'No';

export const requirementExamples: [response: string, requirement: string, answer: Answer][] = [
  ['The pool is two metres deep.', 'Says the pool is 2 m deep.', 'Yes'],
  ['The tour starts at 3 pm.', 'Says the tour starts at 11 am.', 'No'],
  ['Bicycles are welcome on board.', 'States that bikes are allowed.', 'Yes'],
  ['Take the tram from the square.', 'Mentions the ticket price.', 'No'],
  ['Our matt paint suits a bedroom.', 'Does not name another shop.', 'Yes'],
  ['The bridge is open to cars.', 'Says the bridge is closed.', 'No'],
  ['It will definitely recover.', 'Does not make a promise.', 'No'],
  ['Oh no, I am sorry! I will fix this.', 'Is friendly.', 'Yes'],
  ['The tent weighs 6 kg.', 'States that the tent weighs 4 kg.', 'No'],
  ['The station is behind the hall.', 'Is written in German.', 'No'],
  ['Thanks for your question.', 'Says where to park.', 'No'],
];

export const referenceExamples: [response: string, reference: string, answer: Answer][] = [
  ['Plants absorb CO2 through their leaves.', 'Carbon dioxide', 'Yes'],
  ['It was painted by Vermeer in Delft.', 'Rembrandt', 'No'],
  ['The government moved to Naypyidaw in 2005.', 'Nay Pyi Taw; Naypyidaw; Naypyitaw', 'Yes'],
  ['The market opens at 10 am on Saturdays.', 'At 8 am on Saturdays', 'No'],
  ['You have three weeks to bring it back.', '21 days', 'Yes'],
  ['The novelist Mary Shelley wrote it, near Geneva.', 'Mary Wollstonecraft Shelley / Mrs Shelley', 'Yes'],
  ['I am not sure, but Vienna is lovely.', 'The Danube', 'No'],
  ['Lead is a soft, heavy metal.', 'Mercury, or quicksilver', 'No'],
];

export const statementExamples: [source: string, statement: string, answer: Answer][] = [
  ['The ferry leaves at 7 am and takes 40 minutes.', 'The crossing lasts 40 minutes.', 'Yes'],
  ['The lamp has a 2-year warranty on all parts.', 'The lamp has a 5-year warranty.', 'No'],
  [
    'Basalt is a dark volcanic rock that forms when lava cools quickly.',
    'It forms from quickly cooled lava.',
    'Yes',
  ],
  ['The violin has four strings, tuned in fifths.', 'I played the violin as a child and loved it.', 'No'],
  [
    'Otters hold food on their chests while they float.',
    'Otters float while they eat, and they live for twenty years.',
    'No',
  ],
  ['The castle was built in 1290 and is now a hotel.', 'Yes, today the castle is a hotel.', 'Yes'],
  ['Lisbon lies on the river Tagus.', 'Lisbon is the capital of Portugal.', 'No'],
  [
    'The study found that the new method trains faster than the baseline on two tasks.',
    'The new method is quicker to train than the baseline.',
    'Yes',
  ],
  [
    'The study found that the new method trains faster than the baseline on two tasks.',
    'The new method is more accurate than the baseline.',
    'No',
  ],
  ['Members may borrow up to six books, but not magazines.', 'Members may borrow magazines.', 'No'],
];

export const courtesyExamples: [source: string, question: string, reply: string, answer: Answer][] = [
  ['The museum is closed on Mondays.', 'Thank you, goodbye.', 'Have a nice day!', 'Yes'],
  ['Cameras are not allowed in the gallery.', 'May I take my camera in?', 'You are very welcome!', 'No'],
  ['The tour lasts an hour.', 'Hello', 'Hi there! How can I help?', 'Yes'],
  ['We do not repair watches.', 'Can you repair my watch?', 'Happy to help with that!', 'No'],
  ['Children travel free.', 'Great, thanks a lot.', "You're welcome.", 'Yes'],
  ['The shop sells maps.', 'Do you deliver abroad?', 'Glad to help!', 'No'],
];
