/** What tells a test from others of its file with the same title. */
export interface Variant {
  /** Empty where the runner's project has no name. */
  project: string;
  /** `#2` on the second test to have the title. */
  namesake?: string;
  /** From 0. */
  repeat: number;
}

/** A variant as results hold it and people read it, such as `chromium #2 repeat 1`. */
export function variantText({ project, namesake, repeat }: Partial<Variant>): string | undefined {
  return [project, namesake, repeat && `repeat ${repeat}`].filter(Boolean).join(' ') || undefined;
}

export function readVariant(text = ''): Variant {
  const [, project = '', namesake, repeat = 0] =
    /^(.*?)(?:(?:^| )(#\d+))?(?:(?:^| )repeat (\d+))?$/s.exec(text) ?? [];
  return { project, namesake, repeat: Number(repeat) };
}
