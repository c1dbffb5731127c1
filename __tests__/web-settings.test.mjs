import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { after, afterEach, before, beforeEach, test } from 'node:test'
import { added, assertPrefix, count, systemText, textOf, toolNames } from './lab/index.mjs'
import * as ui from './web/browser.mjs'

const { button, openSettings, radio, region, save, say, tab, textbox } = ui

let site, page, file

before(async () => {
  site = await ui.startSite({
    sections: [{ name: 'house:rules', text: 'Mind the house rules.' }],
    files: { 'repo/GUIDE.md': 'Follow the guide.', 'repo/.cursor/rules/ts.mdc': '---\nglobs: *.ts\n---\nNo any.' },
  })
  file = join(site.host.home, 'prompter/settings.yaml')
  mkdirSync(dirname(file), { recursive: true })
  page = await site.visit()
})

beforeEach(async () => {
  rmSync(file, { force: true })
  await ui.newConversation(page)
})

afterEach(async () => {
  const discard = button(page, 'Discard')
  if ((await discard.count()) > 0 && (await discard.isEnabled())) await discard.click()
  await close()
  assert.deepEqual(site.errors, [])
})

after(() => site.close())

const close = () => page.keyboard.press('Escape')
const stored = () => readFileSync(file, 'utf8').replace(/^#.*\n/, '')
const addedText = (previous, request) => added(previous, request).map(textOf).join('\n')

async function addPrompt(title, text) {
  await button(page, 'Add prompt').click()
  await textbox(page, 'Title').fill(title)
  await textbox(page, 'Text').fill(text)
}

test('a prompt stays a draft until Save, and then reaches a running conversation by appending', async () => {
  await openSettings(page, 'Prompts')
  await page.getByText('No prompts yet.').waitFor()
  await addPrompt('Style', ui.MARKUP)
  await close()
  const unsaved = await say(site, page, 'one')
  assert.equal(count(unsaved, ui.MARKUP), 0)
  assert.equal(existsSync(file), false)

  await openSettings(page, 'Prompts')
  await page.getByText(ui.MARKUP).waitFor()
  await save(page)
  await close()
  const saved = await say(site, page, 'two')
  assertPrefix(unsaved, saved)
  assert.equal(count(saved, ui.MARKUP), 1)
  assert.equal(await page.evaluate('window.injected'), undefined)

  await openSettings(page, 'Prompts')
  await page.getByRole('switch', { name: 'Enable: Style' }).click()
  await save(page)
  await close()
  assert.match(addedText(saved, await say(site, page, 'three')), /prompt:Style/, 'it is withdrawn by name')
})

test('prompts can be tried, reordered and deleted, and are sent in their new order', async () => {
  await openSettings(page, 'Prompts')
  await addPrompt('First', 'First text.')
  await addPrompt('Doomed', 'Doomed text.')
  await addPrompt('Schema', 'Schema text.')
  await textbox(page, 'Keywords').fill('art，迁移')
  await textbox(page, 'Paths').fill('db/*.{sql,ddl}, *.prisma')

  const fired = region(page, 'Try it').getByRole('listitem')
  const cases = [
    ['请写迁移', '', 3],
    ['restart', '', 2],
    ['', 'db/a.ddl', 3],
  ]
  for (const [message, path, expected] of cases) {
    await textbox(page, 'A message').fill(message)
    await textbox(page, 'A path in the workspace').fill(path)
    await fired.nth(expected - 1).waitFor()
    await fired.nth(expected).waitFor({ state: 'detached' })
  }

  await button(page, 'Delete: Doomed').click()
  await button(page, 'Move up: Schema').click()
  await save(page)
  await close()
  const request = await say(site, page, 'Add some art.')
  assert.match(request.messages.map(textOf).join(), /Schema text\.[^]*First text\./)
  assert.equal(count(request, 'Doomed text.'), 0)
})

test('dropping a section applies at once, and keeping one applies to new conversations', async () => {
  const first = await say(site, page, 'one')
  await openSettings(page, 'System prompt')
  await radio(page, 'house:rules', 'Keep').check()
  await radio(page, 'tool:ralph', 'Drop').check()
  await page.getByText(/^Unsaved\..* apply to new conversations/).waitFor()
  await save(page)
  assert.equal(stored(), 'keep:\n- deployment:persona*\n- house:rules\ndrop:\n- tool:ralph\n')
  await close()

  const second = await say(site, page, 'two')
  assertPrefix(first, second)
  assert.match(addedText(first, second), /tool:ralph/)
  await ui.newConversation(page)
  const fresh = await say(site, page, 'three')
  assert.match(systemText(fresh), /Mind the house rules\./)
  assert.deepEqual([count(first, 'Use the ralph tool'), count(fresh, 'Use the ralph tool')], [1, 0])
})

test('demoting one section that a glob keeps leaves the others kept', async () => {
  await openSettings(page, 'System prompt')
  await textbox(page, 'Kept sections').fill('harness:*')
  await radio(page, 'harness:source', 'Keep').and(page.locator(':checked')).waitFor()
  await radio(page, 'harness:source', 'Demote').check()
  assert.equal(await textbox(page, 'Kept sections').inputValue(), 'harness:identity')
})

test('pins are added and removed at once, with their author and their share of the budget', async () => {
  await openSettings(page, 'Pins')
  await page.getByText('Nothing is pinned.').waitFor()
  await textbox(page, 'New pin').fill('回答请使用中文。')
  await textbox(page, 'New pin').press('Enter')
  await page.getByText(/^By you · /).waitFor()
  assert.match(await page.getByRole('meter').getAttribute('aria-valuetext'), /^1 of 12 pins/)
  await close()
  const pinned = await say(site, page, 'one')
  assert.equal(count(pinned, '回答请使用中文。'), 1)

  await openSettings(page, 'Pins')
  await button(page, 'Remove pin 1').click()
  await page.getByText('Nothing is pinned.').waitFor()
  await close()
  assert.match(addedText(pinned, await say(site, page, 'two')), /pin:1/)
})

test('the preview follows unsaved file names, and a ticked preset loads those files', async () => {
  await openSettings(page, 'Instruction files')
  const preview = region(page, 'Preview')
  await preview.getByText('.cursor/rules/ts.mdc').waitFor()
  assert.equal(await preview.getByText('GUIDE.md').count(), 0)
  await textbox(page, 'Candidates').fill('GUIDE.md')
  await preview.getByText('GUIDE.md').waitFor()
  await page.getByRole('checkbox', { name: 'Standard mode' }).check()
  await radio(page, 'The folders above it', 'To the project root').check()
  await save(page)
  await close()
  const request = await say(site, page, 'one')
  assert.deepEqual([count(request, 'Follow the guide.'), count(request, 'No any.')], [1, 0])
})

test('roles and the bootstrap that are set on the page shape the next conversation', async () => {
  await openSettings(page, 'Roles and bootstrap')
  await page.getByRole('group', { name: 'Split roles in' }).getByLabel('Standard mode').check()
  await page.getByRole('group', { name: 'Bootstrap in' }).getByLabel('Standard mode').check()
  await textbox(page, 'Its message').fill('Warm up first.')
  await page.getByRole('searchbox').fill('write')
  await radio(page, 'write', 'Subagent').check()
  await save(page)
  await close()
  const request = await say(site, page, 'one', { replies: [{ text: 'Ready.' }] })
  assert.equal(count(request, 'Warm up first.'), 1)
  assert.deepEqual(['read', 'write'].map((name) => toolNames(request).includes(name)), [true, false])
})

test('a refused value shows its reason beside its field, and nothing is saved', async () => {
  await openSettings(page, 'Pins')
  const limit = textbox(page, 'Most pins to send')
  await limit.fill('many')
  await tab(page, 'Prompts').click()
  await addPrompt('Empty', '')
  await tab(page, 'System prompt').click()
  await button(page, 'Save').click()

  await textbox(page, 'Text').and(page.locator(':focus[aria-invalid=true]')).waitFor()
  await textbox(page, 'Text').fill('Filled.')
  await tab(page, 'Pins').click()
  await page.locator('.dp-field', { has: limit }).getByText('Expected a whole number from 1 to 10000').waitFor()
  assert.equal(existsSync(file), false)

  await limit.fill('２０')
  await save(page)
  assert.match(stored(), /^pins:\n {2}limit: 20$/m)
})

test("a save over someone else's is refused, and so is one over a broken file", async (t) => {
  const other = await site.visit()
  t.after(() => other.close())
  await openSettings(page, 'Prompts')
  await addPrompt('Mine', 'My text.')
  await openSettings(other, 'System prompt')
  await radio(other, 'Place of the reminder', 'After').check()
  await save(other)

  await button(page, 'Save').click()
  await page.getByText('The settings were changed elsewhere').waitFor()
  assert.equal(stored(), 'position: after\n')
  await button(page, 'Reload').click()
  await tab(page, 'System prompt').click()
  await radio(page, 'Place of the reminder', 'After').and(page.locator(':checked')).waitFor()

  await radio(page, 'Place of the reminder', 'Before').check()
  writeFileSync(file, 'keep: [unclosed')
  await button(page, 'Save').click()
  await page.getByText('Fix or delete the settings file first.').waitFor()
  await page.getByRole('alert').filter({ hasText: 'It is not valid YAML' }).waitFor()
  assert.equal(stored(), 'keep: [unclosed')
})

test('a prompt can be added, moved and saved with the keyboard alone', async () => {
  const focused = () => page.evaluate('document.activeElement.ariaLabel ?? document.activeElement.textContent')
  async function tabTo(name, key = 'Tab') {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert.ok(presses < 40, `${key} never reaches ${name}`)
      await page.keyboard.press(key)
    }
  }
  writeFileSync(file, 'prompts: [{ title: A, text: a }, { title: B, text: b }]')
  await openSettings(page, 'System prompt')
  await page.keyboard.press('ArrowRight')
  await tabTo('Add prompt')
  await page.keyboard.press('Enter')
  await page.keyboard.type('C')
  await tabTo('Text')
  await page.keyboard.type('c')
  await tabTo('Move up: C', 'Shift+Tab')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await tabTo('Save')
  await page.keyboard.press('Enter')
  await page.getByText('Saved.', { exact: true }).waitFor()
  assert.deepEqual(stored().match(/(?<=title: )./g), ['C', 'A', 'B'])
})

test('one of 500 prompts can be found and edited', async () => {
  const prompt = (_, n) => ({ title: `Rule ${n}`, text: `Text ${n}.`, keywords: [`k${n}`] })
  const prompts = Array.from({ length: 500 }, prompt)
  writeFileSync(file, JSON.stringify({ prompts }))
  await openSettings(page, 'Prompts')
  await page.getByRole('searchbox').fill('k437')
  await page.getByText('Rule 437', { exact: true }).click()
  await textbox(page, 'Text').fill('Edited.')
  await save(page)
  await close()
  const request = await say(site, page, 'k436 and k437')
  assert.deepEqual(['Text 436.', 'Edited.', 'Text 437.', 'Text 438.'].map((text) => count(request, text)), [1, 1, 0, 0])
})
