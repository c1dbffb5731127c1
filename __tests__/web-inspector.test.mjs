import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { assertCached, count } from './lab/index.mjs'
import * as ui from './web/browser.mjs'

const { region, say, submit, tab } = ui

let site, page

before(async () => {
  site = await ui.startSite({
    config: {
      instructions: { presets: ['standard'] },
      prompts: [
        { id: 'chinese', text: '一二三四五六七八九十', trigger: 'always' },
        { id: 'sql', text: 'Upper-case keywords.', trigger: 'always', paths: ['*.sql'] },
        { id: 'child', text: 'Report briefly.', trigger: 'always', audience: 'subagent' },
      ],
    },
    files: { 'repo/AGENTS.md': ui.MARKUP, 'repo/CLAUDE.md': Buffer.from([0xd6, 0xd0, 0xce, 0xc4]) },
  })
  page = await site.visit()
})

after(() => site.close())

const row = (scope, id) => scope.getByRole('row').filter({ has: scope.getByText(id, { exact: true }) })
const cells = async (id) => (await row(page, id).getByRole('cell').allInnerTexts()).map((text) => text.trim())
const change = (name, action, id) =>
  region(page, name).locator('.dp-changes li').filter({ hasText: action }).filter({ hasText: id })

// These tests follow one conversation, in order.

test('/pin as the very first action shows its answer, and the first request has the pin', async () => {
  await page.getByPlaceholder('Describe what you want to build').waitFor()
  await submit(page, '/pin Deploy on weekdays.')
  const echo = page.getByRole('status').filter({ hasText: 'Deploy on weekdays.' })
  await echo.waitFor()
  assert.equal(count(await say(site, page, 'one'), 'Deploy on weekdays.'), 1)
  await echo.waitFor({ state: 'detached' })
})

test("the inspector gives each item's state, reason, size, turn and exact text, under the problems", async () => {
  await tab(page, 'Guidance').click()
  await row(page, 'prompt:chinese').waitFor()
  assert.deepEqual(await cells('prompt:chinese'), ['In context', '10', '6', '1'])
  assert.deepEqual(await cells('prompt:sql'), ['Waiting', '20', '6', '–'])
  assert.match(await row(page, 'prompt:child').innerText(), /subagents only[^]*Not sent/)
  assert.match(await page.locator('.dp-inspector > *').first().innerText(), /CLAUDE\.md.*UTF-8/)

  await row(page, 'AGENTS.md').getByRole('button').click()
  assert.equal(await page.locator('.dp-inspector pre').innerText(), ui.MARKUP)
  assert.equal(await page.evaluate('window.injected'), undefined)
})

test('it follows edits, turns and compactions live, with no request of its own', async () => {
  const { requests, cwd } = site.host
  const before = requests.length
  writeFileSync(join(cwd, 'AGENTS.md'), 'Use spaces.')
  await change('Next request', 'Replace', 'AGENTS.md').waitFor()
  assert.equal(requests.length, before)

  await submit(page, 'two')
  await change('Timeline', 'Replaced', 'AGENTS.md').waitFor()
  await page.getByText('Nothing. The model has all that applies.').waitFor()
  assert.match(await region(page, 'Timeline').innerText(), /; [1-9][\d,]+ characters saved/)

  await submit(page, '/compact')
  await row(page, 'prompt:chinese').getByText('Next request').waitFor()
  await submit(page, 'three')
  await change('Timeline', 'Restored', 'harness:identity').waitFor()
  assert.deepEqual(await cells('prompt:chinese'), ['In context', '10', '6', '3'])
  assertCached(requests)
})

test('it shows the same summary as /prompter', async () => {
  const summary = await page.getByText(/^\d+ of \d+ items in context/).innerText()
  await tab(page, 'Chat').click()
  await submit(page, '/prompter')
  await page.getByText(summary).waitFor()
})

test('a finished subagent has its own report', async () => {
  const delegate = { tool: 'subagent', args: { description: 'Look around', prompt: 'look', run_in_background: false } }
  await say(site, page, 'four', { replies: [delegate] })
  await page.getByRole('button', { name: '1 subagent' }).click()
  await page.getByRole('treeitem', { name: /Look around/ }).click()
  await tab(page, 'Guidance').click()
  await page.getByText('This agent is not running.').waitFor()
  assert.deepEqual(await cells('prompt:child'), ['In context', '15', '5', '1'])
})

test("the page and the engine's reasons are in Chinese for a Chinese reader", async () => {
  const chinese = await site.visit({ locale: 'zh-CN' })
  await chinese.getByPlaceholder(/描述/).waitFor()
  await say(site, chinese, '你好')
  await tab(chinese, '指引').click()
  assert.match(await row(chinese, 'prompt:child').innerText(), /仅发给子代理/)
  await ui.openSettings(chinese, '提示词')
  await ui.button(chinese, '添加提示词').waitFor()
  assert.deepEqual(site.errors, [])
})
