import { defineConfig } from 'vitest/config';

// Vitest's clock counts the agent's time and the judge's, and both can be slow on a CPU.
export default defineConfig({ test: { testTimeout: 900_000, reporters: 'verbose' } });
