import * as z from 'zod';

// The page's policy forbids eval, which zod would otherwise try as each schema is made.
z.config({ jitless: true });
