import '../support/isolate-environment.js';
import { startCodeServer } from './code-server.js';

/** One server for the whole suite. Each window has an extension host of its own. */
export default async function globalSetup() {
  const server = await startCodeServer();
  process.env.EDITOR_URL = server.url;
  process.env.EDITOR_SCRATCH = server.scratch;
  return () => server.stop();
}
