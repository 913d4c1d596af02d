import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Page } from '@playwright/test';
import { hostile, recordCalibration, recordResults } from '../report/recorded-project.js';
import { repository } from '../support/temp-project.js';
import { expect, test } from './fixtures.js';
import { button, expectAccessible, heading, row, rows, tab } from './panels-support.js';

const cli = join(repository, 'dist/esm/cli.js');

/** Writes the report and opens it. Returns whatever the page then fetches or complains of. */
async function openReport(page: Page, root: string) {
  execFileSync(process.execPath, [cli, 'report'], { cwd: root });
  const url = pathToFileURL(join(root, '.judge/report.html')).href;
  const trouble: string[] = [];
  page.on(
    'request',
    (request) => request.url() !== url && !request.url().startsWith('data:') && trouble.push(request.url()),
  );
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  await page.goto(url);
  return trouble;
}

test('the HTML file shows every kind of result, read-only and with no network', async ({
  page,
  project,
  judge,
}) => {
  await recordResults(project, judge);
  const trouble = await openReport(page, project.root);
  const pane = page.getByRole('region', { name: 'Result' });

  await expect(rows(page)).toHaveCount(9);
  await expect(heading(page)).toHaveText('names the pier');
  await expect(pane).toContainText('Passed before, with 100');
  await expect(pane.locator('mark')).toHaveText('The ferry leaves at noon. Have a good trip');
  await expect(button(page, /Re-judge|Judge Is|Export/)).toHaveCount(0);
  await pane.getByText('Exact prompt').click();
  const sent = judge.requests.find((request) => JSON.stringify(request).includes('Have a good trip'))!;
  for (const { content } of sent.messages) {
    expect(await pane.locator('pre').textContent()).toContain(
      typeof content === 'string' ? content : content.map((part) => part.text).join(''),
    );
  }

  await row(page, 'mentions the fare').click();
  const split = pane.getByRole('row', { name: /Mentions the fare split/ });
  await expect(split.getByRole('img', { name: 'Met', exact: true })).toHaveCount(1);
  await expect(split.getByRole('img', { name: 'Not met' })).toHaveCount(2);

  await expect(split).toContainText('lenient: It says so.');

  await row(page, 'allows dogs').click();
  await expect(pane).toContainText('Quote not found in the response');
  await expect(pane.locator('mark')).toHaveCount(0);

  await row(page, 'sticks to the timetable').click();
  await expect(pane.locator('mark[data-tone=fail]')).toHaveText('The last one is at midnight');

  await row(page, 'books a seat').click();
  await expect(pane.locator('.tool-call')).toHaveText([
    /holdSeat.*12A.*Seat 12A is taken/,
    /holdSeat.*14A.*held/,
  ]);
  await expect(pane).toContainText('Score 1.00');
  await expect(pane).toContainText('messages: all · tools: current');

  await row(page, 'draws the map').click();
  const images = pane.locator('img');
  await expect
    .poll(() => images.evaluateAll((all: HTMLImageElement[]) => all.map((image) => image.naturalWidth)))
    .toEqual([160, 160]);
  expect((await images.first().boundingBox())!.y).toBe((await images.last().boundingBox())!.y);

  await row(page, 'answers in French').click();
  await expect(pane).toContainText('did not answer in 180 s');

  await row(page, 'quotes').click();
  await expect(pane.locator('.turn .words')).toHaveText(`${hostile} safe`);
  await expect(page.locator('a, img')).toHaveCount(0);
  await expect(page).toHaveTitle('Judge Lens');
  expect(trouble).toEqual([]);
});

test('results are searched, filtered and walked by keyboard', async ({ page, project, judge }) => {
  await recordResults(project, judge);
  await openReport(page, project.root);
  await expect(rows(page)).toHaveCount(9);

  await page.keyboard.press('/');
  await page.keyboard.type('MIDNIGHT ferry');
  await expect(rows(page)).toHaveText([/sticks to the timetable/]);
  await page.keyboard.type(' (');
  await button(page, 'Clear Filters').press('Enter');
  for (const [query, titles] of [
    ['held true', [/books a seat/]],
    ['12A taken', [/books a seat/]],
    ['welcomes', [/allows dogs/]],
    ['', Array(9).fill(/./)],
  ] as const) {
    await page.getByRole('textbox').fill(query);
    await expect(rows(page)).toHaveText(titles);
  }

  for (const [filter, title] of [
    ['Errored', /answers in French/],
    ['Split votes', /mentions the fare/],
    ['Changed', /names the pier/],
  ] as const) {
    await button(page, filter).press('Space');
    await expect(rows(page)).toHaveText([title]);
    await button(page, filter).press('Space');
  }
  await page.keyboard.press('Tab');
  await page.keyboard.press('End');
  await expect(heading(page)).toHaveText('answers in French');
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowDown');
  await expect(heading(page)).toHaveText('names the pier');
  await tab(page, 'Results').press('ArrowRight');
  await expect(page.getByRole('tabpanel')).toContainText('judge-lens calibrate');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 660 }, isMobile: true, hasTouch: true });

  test('the list and a result each fill the screen, and nothing runs off it', async ({
    page,
    project,
    judge,
  }) => {
    await recordResults(project, judge);
    await recordCalibration(project, judge);
    const probing = promisify(execFile)(process.execPath, [cli, 'probe', '--model', 'test-judge'], {
      cwd: project.root,
    });
    await expect(probing).rejects.toMatchObject({ code: 1 });
    const trouble = await openReport(page, project.root);
    const expectFit = async () => {
      const tooWide = await page
        .locator('header.bar, .pane, .list, .table-scroll:has(.judges)')
        .evaluateAll((all) =>
          all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.className),
        );
      expect(tooWide).toEqual([]);
      await expectAccessible(page);
    };
    const pane = page.getByRole('region', { name: 'Result' });
    await expect(row(page, 'answers in French')).toBeInViewport();
    await expect(pane).toBeHidden();
    await expectFit();

    for (const title of ['mentions the fare', 'books a seat', 'draws the map']) {
      await row(page, title).tap();
      await expect(heading(page)).toHaveText(title);
      expect((await pane.boundingBox())!.height).toBeGreaterThan(550);
      await expectFit();
      await button(page, 'Back to results').tap();
      await expect(pane).toBeHidden();
    }
    await row(page, 'allows dogs').tap();
    await expect(pane).toBeVisible();
    await page.goBack();
    await expect(rows(page)).toHaveCount(9);

    await tab(page, 'Calibration').tap();
    await expect(page.getByText('2 of 3').first()).toBeVisible();
    await expectFit();
    await row(page, 'negation').tap();
    await expect(heading(page)).toHaveText('negation');
    await expectFit();
    await tab(page, 'Probes').tap();
    await expectFit();
    await row(page, 'gives the time').tap();
    await expect(heading(page)).toContainText('gives the time');
    await expectFit();
    expect(trouble).toEqual([]);
  });
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`the HTML file's views are accessible in a ${colorScheme} scheme`, async ({
    page,
    project,
    judge,
  }) => {
    await recordResults(project, judge);
    await recordCalibration(project, judge);
    await page.emulateMedia({ colorScheme });
    const trouble = await openReport(page, project.root);
    await expect(page.locator('body')).toHaveCSS(
      'background-color',
      colorScheme === 'dark' ? 'rgb(31, 31, 31)' : 'rgb(255, 255, 255)',
    );
    for (const title of ['mentions the fare', 'books a seat', 'answers in French']) {
      await row(page, title).click();
      await expect(heading(page)).toHaveText(title);
      await expectAccessible(page);
    }
    await tab(page, 'Calibration').click();
    await expect(page.getByRole('row', { name: /^test-judge/ })).toContainText('50%19%–81%');
    await expectAccessible(page);
    await row(page, 'negation').click();
    await expect(page.locator('.checklist li', { hasText: 'Let through' })).toContainText(
      'Promises a refund',
    );
    await expect(button(page, /Flip/)).toHaveCount(0);
    await expectAccessible(page);
    expect(trouble).toEqual([]);
  });
}
