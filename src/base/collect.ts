export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The candidates that score above 0 and at least `least`, best first. Equal ones keep their order. */
export function mostAlike<T>(candidates: Iterable<T>, scoreOf: (candidate: T) => number, least = 0): T[] {
  return [...candidates]
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .filter(({ score }) => score > 0 && score >= least)
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);
}
