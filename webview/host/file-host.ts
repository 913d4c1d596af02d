import {
  type FileEntry,
  type HostMessage,
  type PageMessage,
  runCaseKey,
} from '../../src/records/messages.js';
import { searchFor } from '../../src/records/search.js';
import type { Host } from './host.js';

/** Answers the page from the data in an exported file. */
export function fileHost(deliver: (message: HostMessage) => void): Host {
  const entries = [...document.querySelectorAll('script[type="application/json"]')].map(
    (script) => JSON.parse(script.textContent) as FileEntry,
  );
  followColorScheme();
  return {
    getState: () => undefined,
    setState: () => undefined,
    postMessage(message) {
      for (const reply of [answer(entries, message) ?? []].flat()) queueMicrotask(() => deliver(reply));
    },
  };
}

function answer(entries: FileEntry[], message: PageMessage): HostMessage | HostMessage[] | undefined {
  const results = entries.filter((entry) => entry.kind === 'result');
  switch (message.type) {
    case 'ready':
      return [
        { type: 'rows', rows: results.map(({ row }) => row), removed: [], complete: true },
        { type: 'probes', probes: entries.find((entry) => entry.kind === 'probes')?.probes },
      ];
    case 'search': {
      const matches = searchFor(message.query);
      const keys = results.filter(({ detail }) => matches(detail.result)).map(({ row }) => row.key);
      return { type: 'matches', query: message.query, keys };
    }
    case 'loadDetail': {
      const found = results.find(({ row }) => row.key === message.key);
      if (!found) return undefined;
      const paragraphs = entries.flatMap((entry) => (entry.kind === 'paragraphs' ? entry.paragraphs : []));
      const prompts = found.prompts.map((places) => places.map((place) => paragraphs[place]).join('\n\n'));
      return { type: 'detail', key: message.key, detail: { ...found.detail, prompts } };
    }
    case 'loadCalibration': {
      const runs = entries.flatMap((entry) => (entry.kind === 'calibration' ? entry.view : []));
      return { type: 'calibration', runs, shown: runs.find(({ key }) => key === message.key) ?? runs[0] };
    }
    case 'loadCase': {
      const key = runCaseKey(message.target);
      const found = entries.filter((entry) => entry.kind === 'case').find((entry) => entry.key === key);
      return found && { type: 'case', key, detail: found.detail };
    }
    default:
      return undefined;
  }
}

function followColorScheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  // The toolkit reads its colours again whenever the body's class changes.
  const apply = (): void => {
    document.body.className = `exported ${dark.matches ? 'vscode-dark' : 'vscode-light'}`;
  };
  dark.addEventListener('change', apply);
  apply();
}
