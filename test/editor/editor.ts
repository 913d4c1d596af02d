import { expect, type Page } from '@playwright/test';

/** One window of VS Code, driven as a person would. */
export class Editor {
  constructor(readonly page: Page) {}

  /** Opens a folder, or a `.code-workspace` file, and waits for the extension to start. */
  async open(path: string, server = process.env.EDITOR_URL) {
    const kind = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
    const firstRow = this.page.locator('.explorer-folders-view .monaco-list-row').first();
    // The workbench can miss the folders of a workspace file that it reads for the first time.
    await expect(async () => {
      await this.page.goto(`${server}/?${kind}=${encodeURIComponent(path)}`);
      await expect(firstRow).toBeVisible({ timeout: kind === 'workspace' ? 8000 : 60_000 });
    }).toPass({ timeout: 60_000 });
  }

  /** Runs a command by its title in the palette, such as `Judge: Open Report`. */
  async command(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(path: string) {
    const name = path.split('/').at(-1)!;
    await this.quickOpen(path, name);
    await expect(this.page.locator('.tab.active', { hasText: name }).first()).toBeVisible();
  }

  private async quickOpen(query: string, row: string) {
    await expect(async () => {
      // An open palette does not learn of commands that were registered after it opened.
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(query, { timeout: 2000 });
      // One title can start another, as "Re-judge" does "Re-judge with…".
      await this.page
        .locator('.quick-input-list .label-name:visible')
        .getByText(row, { exact: true })
        .first()
        .click({ timeout: 3000 });
    }).toPass({ timeout: 40_000 });
  }

  get input() {
    return this.page.locator('.quick-input-box input');
  }

  pickerRow(text: string | RegExp) {
    return this.page.locator('.quick-input-list .monaco-list-row:visible', { hasText: text }).first();
  }

  /** Chooses a row of the picker that is open. */
  async pick(text: string | RegExp) {
    await this.pickerRow(text).click();
  }

  /** Answers the input box whose title or prompt holds `prompt`. */
  async answer(prompt: string, text: string) {
    await expect(this.page.locator('.quick-input-widget')).toContainText(prompt);
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  lens(text: string | RegExp) {
    return this.page.locator('.codelens-decoration:visible > *', { hasText: text });
  }

  /** Clicks a lens in the row that holds `row`. Lenses are drawn afresh as a file opens, and a click then is lost. */
  async clickLens(text: string | RegExp, row: string = '') {
    const link = this.page
      .locator('.codelens-decoration:visible', { hasText: row })
      .locator('a', { hasText: text });
    await expect(async () => {
      const drawn = await link.getAttribute('id');
      await this.page.waitForTimeout(700);
      expect(await link.getAttribute('id')).toBe(drawn);
    }).toPass({ timeout: 60_000 });
    await link.click();
  }

  /** The lenses' rows from the top down, each as `verdict | action | action`. */
  lensRows() {
    return this.page
      .locator('.codelens-decoration:visible')
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((row) => row.textContent!.replace(/\s+/g, ' ').trim()),
      );
  }

  /** What each row of lenses says before its actions. */
  async verdicts() {
    return (await this.lensRows()).map((row) => row.split(' | ')[0]);
  }

  /** The first line of the open file that holds `text`. */
  line(text: string) {
    return this.page.locator('.editor-instance .view-line', { hasText: text }).first();
  }

  /** Types over one word of a line, and does not save. */
  async replaceWord(line: string, word: string, replacement: string) {
    // A line that is still being drawn can move under the click.
    await expect(async () => {
      await this.line(line).dblclick({ position: await this.pointAt(line, word) });
      const { x } = await this.pointAt(line, word);
      // A line that has just been redrawn measures as nothing, and a click there selects its indent.
      expect(x).toBeGreaterThan(0);
      const selection = (await this.page
        .locator('.selected-text:visible')
        .first()
        .boundingBox({ timeout: 1000 }))!;
      const lineBox = (await this.line(line).boundingBox())!;
      expect(Math.hypot(lineBox.x + x - selection.x, lineBox.y - selection.y)).toBeLessThan(15);
    }).toPass({ timeout: 15_000 });
    await this.page.keyboard.insertText(replacement);
    await expect(this.line(line)).toContainText(replacement);
  }

  async hover(line: string, word: string) {
    const hover = this.page.locator('.monaco-hover:visible');
    await expect(async () => {
      await this.page.mouse.move(0, 0);
      await this.line(line).hover({ position: await this.pointAt(line, word) });
      await expect(hover.locator('.markdown-hover strong').first()).toBeVisible({ timeout: 3000 });
    }).toPass({ timeout: 30_000 });
    return hover;
  }

  /** Relative to the line, which moves down as lenses appear above it. */
  private pointAt(line: string, word: string) {
    return this.line(line).evaluate((element, word) => {
      const showText = 4;
      const texts = element.ownerDocument.createTreeWalker(element, showText);
      let offset = element.textContent!.indexOf(word) + 1;
      for (let text = texts.nextNode()!; ; text = texts.nextNode()!) {
        if (offset < text.textContent!.length) {
          const range = element.ownerDocument.createRange();
          range.setStart(text, offset);
          const { x, height } = element.getBoundingClientRect();
          return { x: range.getBoundingClientRect().x - x, y: height / 2 };
        }
        offset -= text.textContent!.length;
      }
    }, word);
  }

  async openSideBar() {
    await this.page.locator('.activitybar').getByRole('tab', { name: 'Judge Lens' }).click();
  }

  treeRow(text: string | RegExp) {
    return this.page.locator('.sidebar .monaco-list-row', { hasText: text });
  }

  get problems() {
    return this.page.locator('.markers-panel .marker-message-line');
  }

  /** Presses a button of the notice that holds `text`. */
  async choose(text: string | RegExp, button: string) {
    await this.notice(text).getByRole('button', { name: button, exact: true }).click();
  }

  notice(text: string | RegExp) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  get statusBar() {
    return this.page.locator('.statusbar-item[id*="judge-lens"]');
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  /** Such as `Dark Modern`, `Light Modern` or `Dark High Contrast`. */
  async theme(name: string) {
    await this.command('Preferences: Color Theme');
    await expect(this.input).toHaveAttribute('placeholder', /Color Theme/);
    await this.input.fill(name);
    await this.pick(name);
  }
}
