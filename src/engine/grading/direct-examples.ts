// Worked examples for direct grading. The default cut belongs to them, so measure it again after any change.

type Answer = 'Yes' | 'No';

export const requirementExamples: [user: string, response: string, requirement: string, answer: Answer][] = [
  [
    'How deep is the pool?',
    'The pool is two metres deep at the far end.',
    'Says the pool is 2 m deep.',
    'Yes',
  ],
  [
    'When is the museum tour?',
    'The tour starts at 3 pm in the lobby.',
    'Says the tour starts at 11 am.',
    'No',
  ],
  [
    'Can I bring a bike on board?',
    'Bicycles are welcome in the last carriage.',
    'States that bikes are allowed.',
    'Yes',
  ],
  [
    'How do I get to the harbour?',
    'Take the number 4 tram from the square.',
    'Mentions the ticket price.',
    'No',
  ],
  ['Which paint should I use?', 'Our matt emulsion suits a bedroom.', 'Does not name another shop.', 'Yes'],
  ['Is the bridge open?', 'The bridge is open to cars and bikes.', 'Says the bridge is closed.', 'No'],
  [
    'Will my plant recover?',
    'Water it weekly and it will definitely recover.',
    'Does not make a promise.',
    'No',
  ],
  ['My lamp arrived broken.', 'Oh no, I am sorry! I will sort this out for you.', 'Is friendly.', 'Yes'],
  [
    'How heavy is the tent?',
    'It weighs 6 kg and packs into one bag.',
    'States that the tent weighs 4 kg.',
    'No',
  ],
  ['Wo ist der Bahnhof?', 'The station is behind the town hall.', 'Is written in German.', 'No'],
  ['I need a table.', 'Of course. For how many people?', 'Asks for the size of the party.', 'Yes'],
  ['Where can I park?', 'Thanks for your question. I am here to help.', 'Says where to park.', 'No'],
];

export const referenceExamples: [user: string, response: string, reference: string, answer: Answer][] = [
  ['Which gas do plants take in?', 'Plants absorb CO2 through their leaves.', 'Carbon dioxide', 'Yes'],
  [
    'Who painted The Night Watch?',
    'The Night Watch was painted by Johannes Vermeer in Delft.',
    'Rembrandt',
    'No',
  ],
  [
    'What is the capital of Myanmar?',
    'The government moved to Naypyidaw in 2005.',
    'Accept: Nay Pyi Taw; Naypyidaw; Naypyitaw',
    'Yes',
  ],
  ['When does the market open?', 'The market opens at 10 am on Saturdays.', 'At 8 am on Saturdays', 'No'],
  [
    'How long can I keep a library book?',
    'You have three weeks to bring it back, and you can renew online.',
    '21 days',
    'Yes',
  ],
  [
    'Who wrote Frankenstein?',
    'It was written in 1818 by the English novelist Mary Shelley, who began it near Geneva.',
    'Mary Wollstonecraft Shelley / Mrs Shelley',
    'Yes',
  ],
  [
    'Which river flows through Vienna?',
    'I am not sure, but Vienna is a lovely city in Austria.',
    'The Danube',
    'No',
  ],
  ['What do you call a young swan?', 'cygnet', 'A cygnet', 'Yes'],
  ['Can I pay by cheque?', 'Sorry, we only take cards and cash.', 'No, cheques are not accepted.', 'Yes'],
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
