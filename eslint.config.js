import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Each folder may import only those before it. */
const layers = [
  'records',
  'project',
  'providers',
  'store',
  'engine',
  'calibration',
  'report',
  'matchers',
  'agent',
  'cli',
  'extension',
];

const forbid = (files, folders, allowEditor) => ({
  files: [files],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        paths: allowEditor ? [] : [{ name: 'vscode', message: 'Only src/extension imports vscode.' }],
        patterns: folders.map((folder) => ({
          regex: `^(\\.\\./)+(src/)?${folder}/`,
          message: 'Imports run one way; see docs/architecture.md.',
        })),
      },
    ],
  },
});

export default defineConfig(
  globalIgnores(['**/dist', '**/node_modules', '**/test-results', '**/playwright-report', '**/.judge']),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/**'],
    ignores: ['src/records/errors.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: "NewExpression[arguments.0.value='INVALID_INPUT']", message: 'Use invalidInput().' },
      ],
    },
  },
  {
    files: ['src/extension/**'],
    ignores: ['src/extension/actions/pickers.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['showQuickPick', 'showInputBox', 'createQuickPick', 'createInputBox'].map((property) => ({
          property,
          message: 'Use actions/pickers.ts, whose pickers survive a loss of focus.',
        })),
      ],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  layers.map((layer, index) => forbid(`src/${layer}/**`, layers.slice(index + 1), layer === 'extension')),
  forbid(
    'webview/**',
    layers.slice(1).map((layer) => `src/${layer}`),
    false,
  ),
);
