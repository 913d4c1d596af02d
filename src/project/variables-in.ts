/** The environment variables that some code reads by name. */
export function variablesIn(code: string): string[] {
  return [...code.matchAll(/\benv ?(?:\. ?|\[ ?['"])(\w+)/g)].map(([, name = '']) => name);
}
