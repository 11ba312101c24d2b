export const SAMPLE = [
  'Our city has a river, two bridges and a castle.',
  'There is a small restaurant in the garden.',
  'The children read books under the trees.',
  'The new hospital has three hundred beds.',
  'The beach is clean and the water is warm.',
  'We sell bread, cheese and fresh fruit.',
  'The house is red. The door is green.',
  'The museum has a collection of modern art.',
  'The train crosses the valley.',
  'The streets of the centre are narrow.',
  'The library has many books of history.',
  'The concert begins after the dinner.',
].join('\n\n');
