import { type Command, InvalidArgumentError } from 'commander';
import { invalidInput } from '../records/errors.js';

const decimal = String.raw`(?:\d+\.?\d*|\.\d+)`;

/** Makes a flag collect its repeats. */
export function repeated<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

/** `0.9`, `90` and `90%` are all 0.9. */
export function share(text: string): number {
  const [, digits, sign] = new RegExp(`^(${decimal}) ?(%?)$`).exec(text.trim()) ?? [];
  // Dividing by 100 can land just beside the share that the same digits would have been.
  const value = sign || Number(digits) > 1 ? Number(`${digits}e-2`) : Number(digits);
  if (value <= 1) return value;
  throw new InvalidArgumentError('Give a share such as 0.9, 90 or 90%.');
}

/** A share that is an upper limit, where reading `1` as 100% would allow everything. */
export function maximumShare(text: string): number {
  if (Number(text) === 1)
    throw new InvalidArgumentError('That could be 1% or 100%. Write it with a percent sign.');
  return share(text);
}

export function kappa(text: string): number {
  if (new RegExp(`^-?${decimal}$`).test(text) && Math.abs(Number(text)) <= 1) return Number(text);
  throw new InvalidArgumentError('Kappa runs from -1 to 1, such as 0.6.');
}

export function shard(text: string): { index: number; total: number } {
  const [index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError('Give i/n, with i from 1 to n, such as 2/4.');
}

/** An empty value is usually an unset shell variable, and must not fall back to a default. */
export function filled(text: string): string {
  if (text.trim() !== '') return text.trim();
  throw new InvalidArgumentError('It is empty.');
}

/** Without `--`, npm keeps `npm run script --flag=value` for itself, and a gate would go unchecked. */
export function refuseFlagsKeptByNpm(command: Command): void {
  const kept = command.options
    .map((option) => option.name())
    .find(
      (name) =>
        /^(?:min-|max-|model|jury|samples|grading|harvest|shard|limit|confirm)/.test(name) &&
        `npm_config_${name.replaceAll('-', '_')}` in process.env,
    );
  if (kept) {
    throw invalidInput(
      `npm kept --${kept} for itself. Put -- before the flags: npm run <script> -- --${kept} …`,
    );
  }
}
