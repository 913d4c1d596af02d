import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type FrameLocator, type Page } from '@playwright/test';
import type { AxeResults } from 'axe-core';

type View = FrameLocator | Page;

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Fails on anything that axe rates serious or critical. */
export async function expectAccessible(view: View) {
  const { violations, passes } = await view.locator('body').evaluate(async (_, source) => {
    // The page's policy admits a script only with its nonce.
    const { nonce } = document.querySelector<HTMLScriptElement>('script[nonce]')!;
    if (!('axe' in window))
      document.head.append(Object.assign(document.createElement('script'), { nonce, text: source }));
    return (window as unknown as { axe: { run(options: object): Promise<AxeResults> } }).axe.run({
      preload: false,
    });
  }, axeSource);
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
  expect(passes.length).toBeGreaterThan(5);
}

export const button = (view: View, name: string | RegExp) => view.getByRole('button', { name });
export const tab = (view: View, name: string) => view.getByRole('tab', { name });
export const rows = (view: View) => view.locator('.list').getByRole('option');
export const row = (view: View, text: string) => rows(view).filter({ hasText: text });
export const heading = (view: View) => view.getByRole('heading', { level: 2 });
