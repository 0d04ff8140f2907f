// Opens the pages in headless Chromium, and looks at them as a reader would.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { after, before } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');
const { scratch } = require('./harness');

const HOSTILE = '</script><img src=x onerror=console.error(1)><!--';

let browser;
before(async () => {
  const found = execFileSync('sh', ['-c', 'command -v "${CHROMIUM:-chromium}"'], {
    encoding: 'utf8',
  });
  browser = await chromium.launch({ executablePath: found.trim(), args: ['--disable-quic'] });
});
after(() => browser.close());

/** Opens a file. The test then fails on any console message, error or request. */
async function open(t, file, { colorScheme = 'light', width = 1280, address = '' } = {}) {
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 720 } });
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.stack));
  page.on(
    'request',
    (request) => request.url() !== pathToFileURL(file).href && noise.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(noise, []);
  });
  await page.goto(pathToFileURL(file).href + address);
  page.setDefaultTimeout(10000);
  return page;
}

function inputFile(t, lines) {
  const file = scratch(t, 'input.jsonl');
  fs.writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  return file;
}

const texts = (page, selector) => page.locator(selector).allTextContents();

const boxesOf = (locator) =>
  locator.evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));

const colourOf = (locator, property = 'color') =>
  locator.first().evaluate((element, name) => `${element.computedStyleMap().get(name)}`, property);

/** Its top and its bottom are in the window, and nothing lies over them. */
async function assertInView(locator) {
  const isSeen = await locator.first().evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const hits = [top + 2, bottom - 2].map((y) => document.elementFromPoint((left + right) / 2, y));
    return hits.every((hit) => element.contains(hit));
  });
  assert.ok(isSeen, `${locator} is out of view`);
}

module.exports = { HOSTILE, assertInView, boxesOf, colourOf, inputFile, open, texts };
