/** Runs each search once. One that leads back to itself finds `nothing` there, and so comes to an end. */
export function remembering<Found>(nothing: Found): (key: string, search: () => Found) => Found {
  const found = new Map<string, Found>();
  return (key, search) => {
    if (!found.has(key)) found.set(key, nothing).set(key, search());
    return found.get(key) as Found;
  };
}
