// A job that is not translation. Each segment is a range such as "1-1000000", and its result is
// the number of primes in it. docs/engines.md shows how to run it.

const LIMIT = 1e12;

/** @type {import('fanfold').EngineFunction} */
export default function countPrimes({ text }) {
  const [from, to] = /^(\d+)-(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (!(from <= to && to <= LIMIT)) {
    const error = new Error(`A segment must be a range such as 1-1000, up to ${LIMIT}.`);
    throw Object.assign(error, { kind: 'lasting', code: 'bad_range' });
  }
  let count = 0;
  for (let number = from; number <= to; number++) if (isPrime(number)) count++;
  return { text: String(count) };
}

function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor === 0) return false;
  }
  return number > 1;
}
