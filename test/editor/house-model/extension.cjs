/* global require, exports, TextEncoder */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- The editor loads extensions as CommonJS.
const vscode = require('vscode');

const model = {
  id: 'house-1',
  name: 'House',
  family: 'house',
  version: '1',
  maxInputTokens: 8000,
  maxOutputTokens: 1000,
  capabilities: {},
};

exports.activate = () => {
  vscode.commands.registerCommand('house.listModules', () =>
    vscode.workspace.fs.writeFile(
      vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'modules.json'),
      new TextEncoder().encode(JSON.stringify(Object.keys(require.cache))),
    ),
  );
  vscode.lm.registerLanguageModelChatProvider('house', {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: (_, text) => Math.ceil(text.length / 4),
    provideLanguageModelChatResponse(_, messages, options, progress) {
      const prompt = messages
        .at(-1)
        .content.map(({ value }) => value)
        .join('');
      const answer = prompt.includes('Response: Hello') ? 'yes' : 'no';
      const reply = JSON.stringify({
        r1: { quote: 'Hello', why: 'The house model read the response.', answer },
      });
      for (const piece of [reply.slice(0, 9), reply.slice(9)])
        progress.report(new vscode.LanguageModelTextPart(piece));
    },
  });
};
