// A value read from `z.core` would bundle all of zod, with every locale, into each entry point.
import { type $ZodError, toDotPath } from 'zod/v4/core';

/** A validation failure as one line that names each field. */
export function describeIssues(error: $ZodError): string {
  return error.issues
    .slice(0, 5)
    .map((issue) => (issue.path.length > 0 ? `${toDotPath(issue.path)}: ${issue.message}` : issue.message))
    .join('; ');
}
