// One conversation with no configuration, followed in order through the chat and the Guidance tab.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach, before, test } from 'node:test'
import { count } from './lab/index.mjs'
import * as ui from './web/browser.mjs'

const { button, region, say, submit, tab, textbox } = ui

let site, page

before(async () => {
  site = await ui.startSite({
    config: null,
    permission: 'workspace-write',
    files: {
      'repo/AGENTS.md': ui.MARKUP,
      'repo/CLAUDE.md': Buffer.from([0xd6, 0xd0, 0xce, 0xc4]),
      'repo/.dsh/rules/chinese.md': '---\ntrigger: everyTurn\n---\n一二三四五六七八九十',
      'repo/.dsh/rules/sql.md': '---\npaths: ["*.sql"]\n---\nUpper-case keywords.',
      'repo/.dsh/rules/child.md': '---\naudience: subagent\n---\nReport briefly.',
      'repo/pkg/.cursor/rules/go.mdc': '---\nglobs: *.go\n---\nWrap errors.',
      'repo/pkg/main.go': '',
      'other/.git/HEAD': '',
    },
  })
  page = await site.visit()
})

afterEach(async () => {
  configure({})
  if (!page.isClosed()) await page.keyboard.press('Escape')
})

after(async () => {
  await site.close()
  assert.deepEqual(site.errors, [])
})

const row = (scope, id) => scope.getByRole('row').filter({ has: scope.getByText(id, { exact: true }) })
const cells = async (id) => (await row(page, id).getByRole('cell').allInnerTexts()).map((text) => text.trim())
const change = (name, action, id) =>
  region(page, name).locator('.dp-changes li').filter({ hasText: action }).filter({ hasText: id })
const lastAnswer = (scope, text) => scope.locator('.dp-command p').filter({ hasText: text }).last()

const refresh = () => ui.refresh(page)
const note = (text) => page.getByRole('status').filter({ hasText: text })
const write = (file_path) => ({ tool: 'write', args: { file_path, content: 'SELECT 1' } })

function configure(settings) {
  mkdirSync(join(site.host.home, 'prompter'), { recursive: true })
  writeFileSync(join(site.host.home, 'prompter/settings.yaml'), JSON.stringify(settings))
}

test("the inspector gives each item's state, reason, size, turn and exact text, under the problems", async () => {
  await ui.blank(page)
  await say(site, page, 'one')
  await tab(page, 'Guidance').click()
  await row(page, '.dsh/rules/chinese.md').waitFor()
  assert.deepEqual(await cells('.dsh/rules/chinese.md'), ['In context', '10', '6', '1'])
  assert.match(await row(page, '.dsh/rules/sql.md').innerText(), /waits for .*\*\.sql[^]*Waiting/)
  assert.match(await row(page, '.dsh/rules/child.md').innerText(), /subagents only[^]*Not sent/)
  assert.match(await page.locator('.dp-inspector .dp-notice').first().innerText(), /CLAUDE\.md.*UTF-8/)
  await page.getByText(/^Tool schemas ≈ \d,\d{3}$/).waitFor()

  await page.setViewportSize({ width: 390, height: 800 })
  const name = page.getByRole('table').getByText('deployment:persona-prefix', { exact: true })
  await page.waitForFunction("document.querySelector('.dp-inspector').clientWidth > 300")
  assert.equal(await ui.lineCount(name), 1)
  await page.setViewportSize({ width: 1280, height: 800 })

  await row(page, 'AGENTS.md').getByRole('button').click()
  assert.equal(await page.locator('.dp-inspector pre').innerText(), ui.MARKUP)
  assert.equal(await page.evaluate('window.injected'), undefined)
})

test('it follows edits and turns with no request of its own, and counts every copy that the model has', async () => {
  const { requests, cwd } = site.host
  const before = requests.length
  writeFileSync(join(cwd, 'AGENTS.md'), 'Use spaces.')
  await change('Next request', 'Replace', 'AGENTS.md').waitFor()
  assert.equal(requests.length, before)

  await submit(page, 'two')
  await change('Timeline', 'Replaced', 'AGENTS.md').waitFor()
  await region(page, 'Cost').getByText('Tokens of 2 requests.').waitFor()
  assert.equal(count(requests.at(-1), '一二三四五六七八九十'), 2)
  assert.match((await cells('.dsh/rules/chinese.md'))[1], /^20\s+2 copies$/)
  assert.equal(parseInt((await cells('AGENTS.md'))[1]), ui.MARKUP.length + 'Use spaces.'.length)
})

test('it says what a nested rule waits for, and then what brought it', async () => {
  await button(page, /^Files in subfolders/).click()
  const nested = page.getByRole('listitem').filter({ hasText: 'pkg/.cursor/rules/go.mdc' })
  assert.match(await nested.innerText(), /\*\.go.*under pkg\//)
  site.host.model.script({ replies: [{ tool: 'read', args: { file_path: 'pkg/main.go' } }] })
  await submit(page, 'three')
  await row(page, 'pkg/.cursor/rules/go.mdc').getByText('In context').waitFor()
  assert.match(await row(page, 'pkg/.cursor/rules/go.mdc').innerText(), /pkg\/main\.go/)
})

test('a command typed on the Guidance tab is answered there, and a compaction shows with its cost', async () => {
  await submit(page, '/pins x')
  await lastAnswer(page, '/pins').waitFor()
  await submit(page, '/compact')
  await row(page, 'AGENTS.md').getByText('Next request').waitFor()
  await submit(page, 'four')
  await change('Timeline', 'Restored', 'harness:identity').waitFor()
  await page
    .getByRole('list', { name: 'Why the cache missed' })
    .getByText(/compact/)
    .waitFor()
  const { requests } = site.host
  const misses = requests.reduce((sum, { usage }) => sum + usage.miss, 0)
  assert.equal(await region(page, 'Cost').getByRole('definition').nth(1).innerText(), misses.toLocaleString('en'))
  assert.equal(count(requests.at(-1), '/pins x'), 0)
})

test('it stays true while the provider refuses, fails and hangs', async () => {
  const asked = Promise.withResolvers()
  const hanging = Promise.withResolvers()
  const late = { text: 'At last.', during: [{ call: () => asked.resolve() }, { call: () => hanging.promise }] }
  for (const [index, replies] of [[{ status: 401 }], [{ status: 500 }], [late]].entries()) {
    const text = `Version ${index}.`
    writeFileSync(join(site.host.cwd, 'AGENTS.md'), text)
    await refresh()
    await change('Next request', 'Replace', 'AGENTS.md').waitFor()
    site.host.model.script({ replies })
    await submit(page, `attempt ${index}`)
    await row(page, 'AGENTS.md')
      .filter({ hasText: 'In context' })
      .getByText(`${5 + index}`, { exact: true })
      .waitFor()
    if (index < 2) await button(page, 'Send message').waitFor()
    else await asked.promise
    assert.equal(count(site.host.requests.at(-1), text), 1)
  }
  await submit(page, '/pin Asked while it hangs.')
  await change('Next request', 'Add', 'pin:1').waitFor()
  hanging.resolve()
  await tab(page, 'Chat').click()
  await page.getByText('At last.').waitFor()
})

test('a held call, and one held behind it, are noted in the chat, also once the rule is renamed', async () => {
  await say(site, page, 'five', { replies: [{ tools: [write('new.sql'), write('behind.txt')] }, write('new.sql')] })
  await tab(page, 'Guidance').click()
  await row(page, '.dsh/rules/sql.md')
    .getByText(/Held.*new\.sql/)
    .waitFor()
  renameSync(join(site.host.cwd, '.dsh/rules/sql.md'), join(site.host.cwd, '.dsh/rules/schema.md'))
  await refresh()
  await row(page, '.dsh/rules/schema.md').waitFor()
  await tab(page, 'Chat').click()
  await page.reload()
  await note(/Held until the rule was read: write .*new\.sql · \.dsh\/rules\/sql\.md/).waitFor()
  await note(/Held, since an earlier call did not run: write .*behind\.txt/).waitFor()
})

test("a rule that asks puts the call to the user with the rule's text, and it runs only if they allow it", async () => {
  const text = 'Releases need a second look.'
  configure({ prompts: [{ title: 'Release', text, trigger: 'always', paths: ['*.release'], action: 'ask' }] })
  for (const [name, answer] of Object.entries({ 'given.release': 'Allow once', 'refused.release': 'Reject' })) {
    const turn = say(site, page, `write ${name}`, { replies: [write(name)] })
    await button(page, answer).waitFor()
    assert.ok(site.host.record.approvals.at(-1).reason.includes(text))
    await page.getByText(text).last().waitFor()
    assert.equal(existsSync(join(site.host.cwd, name)), false)
    await button(page, answer).click()
    await turn
    assert.equal(existsSync(join(site.host.cwd, name)), answer === 'Allow once')
  }
  await note(/Not run, since you said no: write .*refused\.release · prompt:Release/).waitFor()
  assert.equal(await note('given.release').count(), 0)
  await tab(page, 'Guidance').click()
  await row(page, 'prompt:Release')
    .getByText(/you said no.*refused\.release/)
    .waitFor()
  await tab(page, 'Chat').click()
})

test('a blocked call is noted ahead of the held ones, which would hide it', async () => {
  const prompts = [
    { title: 'Careful', text: 'Take care.', trigger: 'always', paths: ['*.held'] },
    { title: 'Locked', text: 'Leave it.', trigger: 'always', paths: ['*.locked'], action: 'block' },
  ]
  configure({ prompts })
  const held = { tools: ['a.held', 'b.held', 'c.held'].map(write) }
  await say(site, page, 'write four files', { replies: [held, write('d.locked')] })
  await note(/Blocked: write .*d\.locked/).waitFor()
  assert.equal(await note('c.held').count(), 0)
})

test("the chat shows a command's whole answer, the user's own items first", async () => {
  configure({ pins: { limit: 1 } })
  await submit(page, '/pin Always deploy on a weekday morning, and never before a holiday or a long weekend.')
  const answer = lastAnswer(page, /pushes out #1[^]*a long weekend/)
  await answer.waitFor()
  assert.ok(await answer.evaluate((p) => p.scrollWidth <= p.clientWidth && p.scrollHeight <= p.clientHeight))

  await submit(page, '/prompter')
  assert.match(await lastAnswer(page, 'items in context').innerText(), /CLAUDE\.md[^]*pin:2[^]*harness:identity/)
  await submit(page, '/unpin 1 2')
  await lastAnswer(page, /#1[^]*#2/).waitFor()
  assert.deepEqual((await ui.call(site.host, 'listPins', { workspace: '' })).value.pins, [])
})

test("the pins open on this conversation's workspace, and a new one keeps its text and scope until it is added", async () => {
  await site.host.api('workspace.create', { path: join(site.host.root, 'other') })
  assert.equal((await ui.call(site.host, 'load')).value.workspaces[0].title, 'other')
  await ui.openSettings(page, 'Pins')
  assert.equal(await page.getByLabel('Workspace', { exact: true }).locator(':checked').innerText(), 'repo')
  await page.getByText('Nothing is pinned.').waitFor()
  await site.host.play({ command: '/pin From elsewhere.' }, { command: '/pin --here Only there.' })
  await page.getByText('From elsewhere.', { exact: true }).waitFor()

  await textbox(page, 'New pin').fill('回答请使用中文。')
  await page.getByLabel('Scope of the new pin').selectOption({ label: 'Project repo' })
  await page.route(ui.CALLS, (route) => route.abort())
  await button(page, 'Pin').click()
  await region(page, 'Your pins').getByText('Could not reach the plugin.').last().waitFor()
  await page.unroute(ui.CALLS)
  await tab(page, 'Prompts').click()
  await tab(page, 'Pins').click()
  await textbox(page, 'New pin').press('Enter')
  await page.getByText('回答请使用中文。', { exact: true }).waitFor()
  const scopes = page.locator('.dp-pin option:checked')
  assert.deepEqual(await scopes.allInnerTexts(), ['Project repo', 'One conversation', 'Everywhere'])
  assert.match(await page.getByRole('meter').getAttribute('aria-valuetext'), /^2 of 12 pins/)

  configure({ pins: { enabled: false } })
  await refresh()
  await region(page, 'Your pins').getByText('“Use pins”').first().waitFor()
  assert.equal(await page.locator('.dp-pin').count(), 3)
})

test('a double-click removes one pin, Undo brings back the very same, and so it does a change of scope', async () => {
  const listed = async () => (await ui.call(site.host, 'listPins', { workspace: site.host.cwd })).value.pins
  const pins = await listed()
  await ui.openSettings(page, 'Pins')
  await button(page, `Remove pin ${pins[0].id}`).dblclick()
  await button(page, 'Undo').waitFor()
  assert.deepEqual(await listed(), pins.slice(1))
  await button(page, 'Undo').click()
  await button(page, `Remove pin ${pins[0].id}`).waitFor()
  assert.deepEqual(await listed(), pins)

  const scope = page.getByLabel(`Scope of pin ${pins[1].id}`)
  const sent = (count) => page.getByRole('meter').and(page.locator(`[aria-valuetext^="${count} of"]`))
  await scope.selectOption({ label: 'Everywhere' })
  await sent(3).waitFor()
  await button(page, 'Undo').click()
  await sent(2).waitFor()
  assert.deepEqual(await listed(), pins)
  await scope.selectOption({ label: 'Everywhere' })
  await sent(3).waitFor()
  await page.keyboard.press('Escape')
  const request = await say(site, page, 'six')
  assert.deepEqual(
    pins.map(({ text }) => count(request, text)),
    [1, 1, 1],
  )
})

test("files that are left to the host's own loader are counted", async () => {
  configure({ instructions: { presets: [] } })
  await ui.newConversation(page)
  assert.equal(count(await say(site, page, 'seven'), 'Version 2.'), 1)
  await tab(page, 'Guidance').click()
  await row(page, 'AGENTS.md').getByText('In context').waitFor()
  await page.getByText(/^Files ≈ \d+$/).waitFor()
  await tab(page, 'Chat').click()
})

test('a finished subagent has its own report', async () => {
  const delegate = { tool: 'subagent', args: { description: 'Look around', prompt: 'look' } }
  await say(site, page, 'eight', { replies: [delegate] })
  await page.getByRole('button', { name: '1 subagent' }).click()
  await page.getByRole('treeitem', { name: /Look around/ }).click()
  await tab(page, 'Guidance').click()
  await page.getByText('This agent is not running.').waitFor()
  await row(page, '.dsh/rules/child.md').getByText('In context').waitFor()
  await page.close()
})

test("the page, the engine's reasons and the commands are in Chinese for a Chinese reader", async () => {
  const chinese = await site.visit({ locale: 'zh-CN' })
  await ui.blank(chinese)
  await submit(chinese, '/pins')
  await lastAnswer(chinese, '条置顶').waitFor()
  await say(site, chinese, '你好')
  await tab(chinese, '指引').click()
  assert.match(await row(chinese, '.dsh/rules/child.md').innerText(), /仅发给子代理/)
  await ui.openSettings(chinese, '置顶')
  await chinese.getByText('From elsewhere.', { exact: true }).last().waitFor()
  assert.doesNotMatch(await chinese.locator('body').innerText(), /便签/)
})
