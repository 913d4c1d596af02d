import { hash } from 'node:crypto';

/** 128 bits of SHA-256, which names a file by what it stands for. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32);
}
