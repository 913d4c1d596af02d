import * as vscode from 'vscode';
import type { Services } from '../services.js';
import { scriptLanguages } from './assertion-lenses.js';
import { hoverTextOf } from './hover-text.js';

/** Shows the checklist over a matcher's name, and over the word that starts its assertion. */
export function registerHover({ context, verdicts }: Services): void {
  const provider: vscode.HoverProvider = {
    async provideHover(document, position) {
      const word = document.getWordRangeAtPosition(position);
      if (!word) return undefined;
      const start = document.offsetAt(word.start);
      const spot = (await verdicts.spotsIn(document)).find(
        ({ call, entries }) => entries.length > 0 && (call.from === start || call.nameFrom === start),
      );
      return spot && new vscode.Hover(new vscode.MarkdownString(hoverTextOf(spot.entries)), word);
    },
  };
  const selector = scriptLanguages.map((language) => ({ language, scheme: 'file' }));
  context.subscriptions.push(vscode.languages.registerHoverProvider(selector, provider));
}
