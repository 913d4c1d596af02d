import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { openProject } from '../src/project/project.js';
import { messageOf } from '../src/records/errors.js';
import { chooseJudge } from './start/choose-judge.js';
import { judgeExample } from './start/judge-example.js';

const example = 'examples/support-bot';

/** The shell finds `npm` and `code`, which are batch files on Windows. */
function succeeds(command: string, stdio: 'inherit' | 'ignore', cwd = '.'): boolean {
  return spawnSync(command, { shell: true, stdio, cwd }).status === 0;
}

function run(command: string, cwd?: string): void {
  if (!succeeds(command, 'inherit', cwd)) throw new Error(`"${command}" failed. See its output above.`);
}

function heading(text: string): void {
  console.log(`\n== ${text}\n`);
}

try {
  heading('Building the package and judge-lens.vsix');
  run('npm run --silent build:examples');
  run('npm run --silent package');

  heading('Getting a judge');
  const project = openProject(example);
  await chooseJudge(project, console.log);

  heading(`Judging ${example}, where one answer is wrong on purpose`);
  await judgeExample(project.root, console.log);

  heading("Calibrating the judge on the example's cases, which are model-labelled");
  run('npm run --silent calibrate', example);

  heading('Seeing it in VS Code');
  if (succeeds('code --version', 'ignore')) {
    run(
      `code --new-window "--extensionDevelopmentPath=${resolve()}" ${example} ${example}/tests/support-bot.spec.ts`,
    );
    console.log('The example is open with the extension loaded. Run "Judge: Open Report" there.');
  } else {
    console.log(
      `"code" is not on the PATH. Once it is, install the extension with this line and open ${example}:\n`,
    );
    console.log('  code --install-extension judge-lens.vsix');
  }
} catch (error) {
  console.error(`\n${messageOf(error)}`);
  process.exitCode = 1;
}
