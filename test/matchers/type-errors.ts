import { relative } from 'node:path';
import ts from 'typescript';

/** Compiles files in one run, as a strict user's project would. Each error is `file:line: message`. */
export function typeErrors(root: string, files: string[], settings: Record<string, unknown>) {
  const base = { strict: true, noEmit: true, skipLibCheck: true, target: 'es2023', types: ['node'] };
  const config = ts.parseJsonConfigFileContent(
    { files, compilerOptions: { ...base, ...settings } },
    ts.sys,
    root,
    undefined,
    `${root}/tsconfig.json`,
  );
  const program = ts.createProgram(config.fileNames, config.options);
  return [...config.errors, ...ts.getPreEmitDiagnostics(program)].map(({ file, start, messageText }) => {
    const place =
      file && `${relative(root, file.fileName)}:${file.getLineAndCharacterOfPosition(start ?? 0).line + 1}`;
    return `${place ?? 'tsconfig'}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  });
}
