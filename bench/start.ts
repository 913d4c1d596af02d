// This file stands apart from the runner, whose own imports would fail less clearly on an older Node.
const oldestNode = '26';

if (process.platform !== 'linux') {
  console.error('The benchmarks need Linux, for a network namespace in which the peers cannot reach out.');
  process.exitCode = 2;
} else if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
  console.error(
    `The benchmarks need Node ${oldestNode} or later. This is ${process.versions.node}; put a newer one first on PATH.`,
  );
  process.exitCode = 2;
} else {
  await import('./main.js');
}
