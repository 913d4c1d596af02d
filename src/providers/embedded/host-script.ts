import { fileURLToPath } from 'node:url';

/** The model process's entry point. Each build keeps all its chunks and entry points in one folder. */
export const hostScript = fileURLToPath(new URL('embedded-host.js', import.meta.url));
