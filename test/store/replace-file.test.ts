import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replaceUserFile } from '../../src/store/replace-file.js';
import { createProject } from '../support/temp-project.js';

test.each([0o600, 0o666])(
  "a user's file of mode %i is replaced through its link, and keeps that mode",
  (mode) => {
    const { root, remove } = createProject({ 'sets/real.json': 'old' });
    onTestFinished(remove);
    const [real, link] = [join(root, 'sets/real.json'), join(root, 'link.json')];
    chmodSync(real, mode);
    symlinkSync(real, link);
    const before = statSync(real).mode;
    replaceUserFile(link, 'new');
    expect([readFileSync(real, 'utf8'), statSync(real).mode]).toEqual(['new', before]);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readdirSync(join(root, 'sets'))).toEqual(['real.json']);
  },
);
