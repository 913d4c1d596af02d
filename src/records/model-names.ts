/** A model id within a judge's name, such as `a/x + b/y ×3 (direct)`. */
const idPattern = /[^\s,+(]+/g;

const lastPart = (id: string): string => id.slice(id.lastIndexOf('/') + 1);

/** A judge's name with each id cut to its last part, unless an id in it or in the names `beside` it ends the same. */
export function shortModel(name: string, beside: readonly string[] = []): string {
  const ids = [name, ...beside].flatMap((other) => other.match(idPattern) ?? []);
  return name.replace(idPattern, (id) =>
    ids.some((other) => other !== id && lastPart(other) === lastPart(id)) ? id : lastPart(id),
  );
}
