import { join } from 'node:path';
import { repository } from './temp-project.js';

/** Stands in for `host-script.ts` where a test imports the provider's source, which has no built host beside it. */
export const hostScript = join(repository, 'dist/esm/embedded-host.js');
