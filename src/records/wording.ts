/** `1 case`, `2 cases`. */
export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** A share as a percentage, which is 0% or 100% only when it is exactly that. */
export function percent(share: number | null, decimals: number = 0): string {
  if (share === null) return 'undefined';
  const rounded = Number((share * 100).toFixed(decimals));
  const hidesSomething = (rounded === 0 || rounded === 100) && rounded !== share * 100;
  return hidesSomething && decimals < 6 ? percent(share, decimals + 1) : `${rounded}%`;
}

export function pValue(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
}

/** Somebody's text as one line of bounded length. */
export function excerpt(text: string, most: number = 160): string {
  const letters = [
    ...text
      .slice(0, most * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : letters.join('');
}

/** Agent checks are written on a scale of 0 to 1, and matchers on one of 0 to 100. */
export function scoreText(score: number, isAgentCheck: boolean): string {
  return isAgentCheck ? (score / 100).toFixed(2) : String(score);
}
