/** What to do when a command finds nothing that tests recorded. */
export const runTestsFirst =
  'Run the tests first. In a monorepo, run this inside the package that holds them.';
