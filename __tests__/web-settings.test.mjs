import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { after, afterEach, before, test } from 'node:test'
import { added, assertPrefix, count, systemText, textOf, toolNames } from './lab/index.mjs'
import * as ui from './web/browser.mjs'

const { button, checked, focused, more, openSettings, radio, region, save, say, tab, textbox } = ui

const LONG_NAME = 'house:rules-for-the-review-of-database-migrations'

let site, page, file

before(async () => {
  site = await ui.startSite({
    sections: [
      { name: 'house:rules', text: 'Mind the house rules.' },
      { name: LONG_NAME, text: 'Review them.' },
    ],
    files: {
      'repo/GUIDE.md': `Follow the guide.\n${'And this line.\n'.repeat(300)}The end of the guide.`,
      'repo/.dsh/rules/child.md': '---\naudience: subagent\n---\nReport briefly.',
      'repo/.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(npm publish *)'] } }),
      'repo/.cursor/rules/ts.mdc': '---\nglobs: *.ts\n---\nNo any.',
      'repo/pkg/.cursor/rules/go.mdc': '---\nglobs: *.go\n---\nWrap errors.',
    },
  })
  file = join(site.host.home, 'prompter/settings.yaml')
  mkdirSync(dirname(file), { recursive: true })
  page = await site.visit()
})

afterEach(async () => {
  await page.unrouteAll({ behavior: 'ignoreErrors' })
  const discard = button(page, 'Discard')
  if ((await discard.count()) > 0 && (await discard.isEnabled())) await discard.click()
  await close()
  rmSync(file, { force: true })
  assert.deepEqual(site.errors.splice(0), [])
})

after(() => site.close())

const close = () => page.keyboard.press('Escape')
const stored = () => readFileSync(file, 'utf8')
const inForce = async () => (await ui.call(site.host, 'load')).value.config
const addedText = (previous, request) => added(previous, request).map(textOf).join('\n')
const saveBar = () => page.getByRole('group', { name: 'Saving' })
const prompt = (name) => region(page, 'Your prompts').locator('.dp-title').getByText(name, { exact: true })
const texts = async () => (await inForce()).prompts.map(({ text }) => text)
const addCondition = (label) => page.getByLabel('Add a condition').selectOption({ label })
const titles = () => region(page, 'Your prompts').locator('.dp-title .dp-name').allInnerTexts()

/** The first request of a new conversation. */
async function begin(text, options) {
  await close()
  await ui.newConversation(page)
  return say(site, page, text, options)
}

async function addPrompt(text) {
  await button(page, 'Add prompt').click()
  await textbox(page, 'Text').fill(text)
}

const refresh = () => ui.refresh(page)

async function byHand(text) {
  writeFileSync(file, text)
  await refresh()
}

test('a prompt stays a draft until Save, through a reload, and then reaches a running conversation', async () => {
  await openSettings(page, 'Prompts')
  await page.getByText('No prompts yet.').waitFor()
  await addPrompt(ui.MARKUP)
  await radio(page, 'When it applies', 'Always').check()
  await more(region(page, 'Your prompts'))
  await textbox(page, 'Title').fill('Style')
  const unsaved = await begin('one')
  assert.equal(count(unsaved, ui.MARKUP), 0)
  assert.equal(existsSync(file), false)

  page.once('dialog', (dialog) => dialog.accept())
  await page.reload()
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

test('a save keeps comments, and lists and numbers are understood as people type them', async () => {
  const written = (enabled, keywords, rest = '') => `# Ours.
prompts:
  # The first.
  - title: Versions
    text: Mind them.
    enabled: ${enabled}  # why
    keywords: [${keywords}]
${rest}  # - text: Not for now.
`
  writeFileSync(file, written(false, '3.10, 007, "hello, world"'))
  await openSettings(page, 'Prompts')
  await page.getByRole('switch', { name: 'Enable: Versions' }).click()
  await prompt('Versions').click()
  assert.equal(await textbox(page, 'Keywords').inputValue(), '3.10\n007\n"hello, world"')
  await textbox(page, 'Keywords').fill('3.10\n"hello, world"\na，b, c')
  await addCondition('Paths')
  await page.keyboard.type('src/{a,{b,c}}/**, lib')
  await save(page)
  const paths = '    paths:\n    - src/{a,{b,c}}/**\n    - lib\n'
  assert.equal(stored(), written(true, '3.10, "hello, world", a, b, c', paths))

  await byHand("roles: { files: { 'old/**': main } }")
  await tab(page, 'Tools and cost').click()
  await more(page)
  await textbox(page, 'Prices').fill('my-model.v2')
  await textbox(page, 'Prices').press('Enter')
  await textbox(page, 'Cache hit').fill('0,028')
  await textbox(page, 'Cache miss').fill('1,320')
  await button(page, 'Save').click()
  await saveBar()
    .getByText(/Cache miss Expected a number.*1,320/)
    .waitFor()
  await textbox(page, 'Cache miss').fill('１.３２')
  await tab(page, 'Roles').click()
  await more(page)
  await textbox(page, 'Assigned instruction files').fill('docs/**')
  await textbox(page, 'Assigned instruction files').press('Enter')
  await radio(page, 'docs/**', 'Subagent').check()
  await button(page, 'Delete: old/**').click()
  await save(page)
  const { prices, roles } = await inForce()
  assert.deepEqual(prices, { 'my-model.v2': { hit: 0.028, miss: 1.32, output: 0 } })
  assert.deepEqual(roles.files, { 'docs/**': 'subagent' })
})

test('the form stays with its prompt while the list follows the file, and a change to that one is asked about', async () => {
  const prompts = (...entries) => `prompts:\n${entries.map((entry) => `- ${entry}\n`).join('')}`
  const other = '{ title: New, text: new }'
  writeFileSync(file, prompts('{ title: A, text: a }'))
  await openSettings(page, 'Prompts')
  await prompt('A').click()
  await textbox(page, 'Text').fill('mi')
  await byHand(prompts(other, '{ title: A, text: a }'))
  await prompt('New').waitFor()
  await page.keyboard.type('ne')

  writeFileSync(file, prompts(other, '{ title: A, text: shown }'))
  await button(page, 'Save').press('Enter')
  await saveBar()
    .getByText(/^A You edited this, and it was changed elsewhere/)
    .waitFor()
  await button(page, 'Save').press('Enter')
  await saveBar()
    .getByText(/text: shown/)
    .waitFor()
  assert.deepEqual(await texts(), ['new', 'shown'])

  writeFileSync(file, prompts(other, '{ title: A, text: unseen, every: 2 }'))
  await button(page, 'Keep mine and save').click()
  await saveBar()
    .getByText(/text: unseen/)
    .waitFor()
  await button(page, 'Keep mine and save').click()
  await page.getByText('Saved.', { exact: true }).waitFor()
  assert.equal(stored(), prompts(other, '{ title: A, text: mine, every: 2 }'))

  await page.getByRole('switch', { name: 'Enable: New' }).click()
  await textbox(page, 'Text').fill('kept')
  writeFileSync(file, prompts('{ text: replacement }', '{ title: A, text: mine, every: 2 }'))
  await button(page, 'Save').click()
  await saveBar()
    .getByText(/^New You edited this prompt, and it was deleted/)
    .waitFor()
  await button(page, 'Use theirs and save').click()
  await page.getByText('Saved.', { exact: true }).waitFor()
  assert.equal(stored(), prompts('{ text: replacement }', '{ title: A, text: kept, every: 2 }'))
})

test('a new prompt is saved once, through a failed save, a lost reply and typing during a save', async () => {
  await openSettings(page, 'Prompts')
  await addPrompt('first')
  await page.route(ui.CALLS, (route) => route.abort())
  await button(page, 'Save').click()
  await saveBar().getByText('Could not reach the plugin.').waitFor()
  await page.unroute(ui.CALLS)

  let isCutOff = false
  await page.route(ui.CALLS, async (route) => {
    if (isCutOff) return route.abort()
    if (route.request().postDataJSON().payload.method !== 'save') return route.continue()
    isCutOff = true
    await route.fetch()
    await route.abort()
  })
  await textbox(page, 'Text').fill('second')
  await button(page, 'Save').click()
  await saveBar().getByText('The save was not confirmed.').waitFor()
  assert.deepEqual(await texts(), ['second'])
  await textbox(page, 'Text').fill('third')

  await page.unroute(ui.CALLS)
  const sent = Promise.withResolvers()
  const typed = Promise.withResolvers()
  await page.route(ui.CALLS, async (route) => {
    if (route.request().postDataJSON().payload.method === 'save') await (sent.resolve(), typed.promise)
    await route.continue()
  })
  await button(page, 'Save').click()
  await sent.promise
  await textbox(page, 'Text').fill('fourth')
  typed.resolve()
  await save(page)
  assert.deepEqual(await texts(), ['fourth'])
})

test('a refusal gives the label of the field and the cause beside Save, and nothing is saved', async () => {
  writeFileSync(file, 'tools: { drop: [bash, pwsh, subagent] }')
  await openSettings(page, 'Roles')
  const presets = ['Split roles in', 'Bootstrap in'].map((name) =>
    page.getByRole('group', { name }).getByLabel('Standard mode'),
  )
  for (const box of presets) await box.check()
  await tab(page, 'Prompts').click()
  await addPrompt('Mind the schema.')
  await addCondition('Paths')
  await textbox(page, 'Paths').fill(join(site.host.cwd, 'db/**'))
  await tab(page, 'Pins').click()
  await more(page)
  await textbox(page, 'Most pins to send').fill('many')
  await button(page, 'Save').click()

  await textbox(page, 'Paths').and(page.locator(':focus[aria-invalid=true]')).waitFor()
  const [path, limit, bootstrap, roles] = await saveBar().getByRole('alert').allInnerTexts()
  assert.match(path, /^Prompts › Mind the schema\. › Paths .*must be relative to the project/)
  assert.match(limit, /^Most pins to send .*a whole number from 1 to 10000/)
  assert.match(bootstrap, /^Bootstrap in .*is dropped/)
  assert.match(roles, /^Split roles in .*no subagent tool/)
  await textbox(page, 'Paths').fill('db/**')
  await tab(page, 'Pins').click()
  await textbox(page, 'Most pins to send').fill('２０')

  writeFileSync(file, 'keep: [unclosed')
  await button(page, 'Save').click()
  await saveBar()
    .getByText(/settings\.yaml/)
    .first()
    .waitFor()
  assert.equal(stored(), 'keep: [unclosed')
  rmSync(file)
  await save(page)
  assert.equal((await inForce()).pins.limit, 20)
})

test('among 500 prompts, a double-click deletes one, which can be undone, and a move passes the neighbour on show', async () => {
  const entry = (_, n) => ({ title: `Rule ${n}`, text: `${[3, 200, 437].includes(n) ? 'Wanted' : 'Text'} ${n}.` })
  writeFileSync(file, JSON.stringify({ prompts: Array.from({ length: 500 }, entry) }))
  await openSettings(page, 'Prompts')
  await page.getByRole('searchbox').fill('wanted')
  await button(page, 'Delete: Rule 3').dblclick()
  assert.deepEqual(await titles(), ['Rule 200', 'Rule 437'])
  await button(page, 'Undo').click()
  assert.equal(await button(page, 'Save').isEnabled(), false)

  await button(page, 'Move up: Rule 437').click()
  assert.deepEqual(await titles(), ['Rule 3', 'Rule 437', 'Rule 200'])
  await button(page, 'Delete: Rule 3').click()
  await save(page)
  const saved = await texts()
  assert.deepEqual([saved.length, ...saved.slice(198, 201)], [499, 'Text 199.', 'Wanted 437.', 'Wanted 200.'])
})

test('a recipe fills the form, whose examples are tested as they are typed', async () => {
  await openSettings(page, 'Prompts')
  await button(page, 'Add prompt').click()
  assert.equal(await page.getByRole('group', { name: 'Or start from a recipe' }).getByRole('button').count(), 8)
  assert.equal(await region(page, 'Your prompts').getByRole('textbox').count(), 1)
  await button(page, 'Never push to main').click()
  await checked(page, 'What happens to the call', 'Is blocked')
  assert.match(await region(page, 'Your prompts').innerText(), /Every match[^]*It acts on every call that matches/)
  assert.doesNotMatch(await region(page, 'Your prompts').innerText(), /Once matched|Sent once/)
  assert.equal(await textbox(page, 'Only these branches').inputValue(), 'main\nmaster')
  await page.getByText('3 of 3 right').waitFor()
  await textbox(page, 'Only these branches').fill('main')
  await page.getByText('1 of 3 wrong').waitFor()
  await page.locator('[data-field=shouldMatch] .dp-refusal').getByText('git push -f origin HEAD:master').waitFor()

  await button(page, 'Add prompt').click()
  await button(page, 'Lint before finishing').click()
  await textbox(page, 'Skip the check after').fill('npm run lint, cut -f 1,2')
  await more(page)
  await textbox(page, 'Repeat after (tokens)').fill('80,000')
  await save(page)
  const { prompts, refreshAfter } = await inForce()
  assert.deepEqual(
    [prompts[0].branches, prompts[1].unlessRan, refreshAfter],
    [['main'], ['npm run lint', 'cut -f 1,2'], 80_000],
  )
})

test('Try it gives the verdict first, for a message, a command, a path and written text, below an unfinished prompt', async () => {
  const prompts = [
    { title: 'Schema', text: 'a', keywords: ['迁移'], paths: ['db/*.sql'] },
    { title: 'Push', text: 'b', commands: ['git push'], action: 'block' },
    { title: 'Logs', text: 'c', writes: [String.raw`console\.log`] },
    { title: 'Child', text: 'd', keywords: ['迁移'], audience: 'subagent' },
  ]
  writeFileSync(file, JSON.stringify({ prompts }))
  await openSettings(page, 'Prompts')
  await page.getByText('Schema', { exact: true }).waitFor()
  await addPrompt('')
  for (let moves = 0; moves < prompts.length; moves++) await button(page, 'Move up: New prompt').click()

  const trial = region(page, 'Try it')
  async function outcomes(...texts) {
    for (const [index, box] of (await trial.getByRole('textbox').all()).entries()) await box.fill(texts[index] ?? '')
    await ui.settled(page)
    return (await trial.locator('.dp-row :is(.dp-name, .dp-badge)').allInnerTexts()).join(': ')
  }
  const verdicts = async () =>
    (await trial.locator('p[role=status]').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))
  assert.equal(await outcomes('请写迁移'), 'Schema: In the first request')
  await trial.getByText('Prompts › 1 › Text').waitFor()
  assert.equal(await outcomes('', 'npm test && git push'), 'Push: Blocks the call')
  assert.match((await verdicts()).join(), /^Blocked bash .*git push, by Push$/)
  assert.doesNotMatch(await trial.locator('.dp-row').innerText(), /waits/)
  await button(trial, 'Should match').click()
  await outcomes('', '', `${join(site.host.cwd, 'db/1.sql')} `)
  assert.deepEqual((await verdicts()).map((text) => text.split(' ', 2).join(' ')).sort(), ['Held write', 'Runs read'])
  assert.equal(await outcomes('', '', 'db/1.sql', 'DROP'), 'Schema: Holds the call')
  assert.equal(await outcomes('', '', 'a.js', 'console.log(1)'), 'Logs: After the call')
  await trial.getByLabel('Agent').selectOption('Subagent')
  assert.match(await outcomes('迁移'), /Child: In the first request/)
  await trial.getByLabel('Agent').selectOption('Main agent')
  await button(page, 'Delete: New prompt').click()
  await save(page)
  assert.deepEqual((await inForce()).prompts[1].shouldMatch, ['npm test && git push'])

  const many = Array.from({ length: 60 }, (_, n) => ({ text: `Rule ${n}.` }))
  await byHand(JSON.stringify({ prompts: [...many, prompts[1]] }))
  await prompt('Rule 0.').waitFor()
  assert.match(await outcomes('hello', 'git push'), /^Push: Blocks the call: Rule 0/)
  assert.equal(await outcomes(), '')
})

test('the preview follows unsaved settings and the budget, and finds nested files', async () => {
  await openSettings(page, 'Files')
  const preview = region(page, 'Preview')
  const listed = (id, text) => preview.getByRole('listitem').filter({ hasText: id }).filter({ hasText: text }).waitFor()
  await listed('.cursor/rules/ts.mdc', 'Waiting')
  await listed('.dsh/rules/child.md', 'Not sent')
  await listed('.claude/settings.json#deny', 'Exclude the file')
  await page.getByLabel('Standard mode').and(page.getByRole('checkbox')).check()
  await page.getByLabel('Wherever dsh loads AGENTS.md').uncheck()
  await button(preview, 'Files in subfolders').click()
  await listed('pkg/.cursor/rules/go.mdc', 'under pkg/')
  await textbox(page, 'A path that the model reads').fill('pkg/main.go')
  await listed('pkg/.cursor/rules/go.mdc', 'After the call')

  await more(page)
  await textbox(page, 'File names').fill('GUIDE.md')
  await listed('GUIDE.md', 'In the first request')
  await textbox(page, 'Budget in bytes').fill('2,000')
  await listed('GUIDE.md', 'Cut')
  await button(preview, 'Exclude: .dsh/rules/child.md').click()
  await listed('.dsh/rules/child.md', '“Never send”')
  await radio(page, 'The folders above it', 'To the project root').check()
  await save(page)
  assert.equal((await inForce()).instructions.exclude.length, 1)
  const request = await begin('one')
  const marks = ['Follow the guide.', 'The end of the guide.', 'No any.', 'Report briefly.']
  assert.deepEqual(
    marks.map((text) => count(request, text)),
    [1, 0, 0, 0],
  )
})

test('a choice for one section changes no other, and dropping one that the host relies on is warned of', async () => {
  const first = await begin('one')
  writeFileSync(file, "keep: ['tool:*']")
  await openSettings(page, 'System prompt')
  await checked(page, 'tool:read', 'Keep')
  await radio(page, 'tool:read', 'Demote').check()
  await radio(page, 'house:rules', 'Keep').check()
  await radio(page, 'tool:write', 'Drop').check()
  await radio(page, 'plan:policy', 'Drop').check()
  await page.getByText('the model is not told that plan mode is on').waitFor()
  await button(page, 'Reset: plan:policy').click()
  await checked(page, 'plan:policy', 'Demote')
  assert.equal(await page.getByRole('radiogroup', { name: /^deployment:persona/ }).count(), 1)
  await radio(page, 'deployment:persona', 'Drop').check()
  await page.getByText('the system prompt is empty').waitFor()
  await button(page, 'Reset: deployment:persona').click()
  await page.getByText(/^Unsaved\..* apply to new conversations/).waitFor()
  await save(page)
  const { keep, drop } = await inForce()
  assert.deepEqual([keep, drop], [['tool:*', '!tool:read', 'house:rules'], ['tool:write']])
  await close()

  const second = await say(site, page, 'two')
  assertPrefix(first, second)
  assert.match(addedText(first, second), /tool:write/)
  const fresh = await begin('three')
  const sections = ['Mind the house rules.', 'Use the read tool', 'with write', 'Use the glob tool']
  assert.deepEqual(
    sections.map((text) => systemText(fresh).includes(text)),
    [true, false, false, true],
  )
  assert.equal(count(fresh, 'Use the read tool'), 1)
})

test('tools are dropped and deferred beside their size', async () => {
  await openSettings(page, 'Tools and cost')
  assert.match(await region(page, 'Tools').getByRole('listitem').first().innerText(), /[\d,]{5} characters/)
  const fixed = region(page, 'Tools').getByRole('listitem').filter({ hasText: 'Always offered' })
  assert.deepEqual(await fixed.locator('.dp-name').allInnerTexts(), ['send_message'])
  await page.getByRole('switch', { name: 'Defer rarely used tools' }).click()
  await checked(page, 'workflow', 'Defer')
  await radio(page, 'workflow', 'Offer').check()
  await radio(page, 'web_search', 'Drop').check()
  await radio(page, 'glob', 'Defer').check()
  await saveBar().getByText('A dropped tool stops working at once').waitFor()
  await save(page)
  assert.deepEqual((await inForce()).tools, { drop: ['web_search'], defer: ['auto', '!workflow', 'glob'] })
  const offered = toolNames(await begin('one'))
  const names = ['workflow', 'tool_search', 'web_search', 'glob']
  assert.deepEqual(
    names.map((name) => offered.includes(name)),
    [true, true, false, false],
  )
})

test('under ptc, the list says what a request carries, and that a dropped subagent is still listed', async () => {
  writeFileSync(file, 'tools: { drop: [subagent, grep] }')
  await openSettings(page, 'Tools and cost')
  await page.getByLabel('Preset', { exact: true }).selectOption({ label: 'PTC mode' })
  await site.host.play({ open: { preset: 'ptc' } }, { say: 'hello' })
  await refresh()
  await page.getByText('A request carries one schema').waitFor()
  const marked = region(page, 'Tools').getByRole('listitem').filter({ hasText: 'Still listed, but cannot run' })
  await marked.waitFor()
  assert.deepEqual(await marked.locator('.dp-name').allInnerTexts(), ['subagent'])
  await page.getByLabel('Preset', { exact: true }).selectOption({ label: 'Standard mode' })
})

test('a row shows the draft while the plugin is off, and while the connection is lost', async () => {
  writeFileSync(file, 'enabled: false')
  await openSettings(page, 'Tools and cost')
  await radio(page, 'web_search', 'Drop').check()
  await ui.settled(page)
  assert.ok(await radio(page, 'web_search', 'Drop').isChecked())

  await page.route(ui.CALLS, (route) => route.abort())
  await radio(page, 'glob', 'Drop').check()
  await radio(page, 'grep', 'Defer').check()
  await region(page, 'Tools').getByText('Could not reach the plugin.').waitFor()
  for (const [name, place] of Object.entries({ web_search: 'Drop', glob: 'Drop', grep: 'Defer', read: 'Offer' })) {
    assert.ok(await radio(page, name, place).isChecked(), name)
  }
})

test('roles say when they are off, and with the bootstrap they shape the next conversation', async () => {
  await openSettings(page, 'Roles')
  const off = page.getByText('Roles are off for this preset')
  await off.waitFor()
  await page.getByRole('group', { name: 'Split roles in' }).getByLabel('Standard mode').check()
  await off.waitFor({ state: 'detached' })
  await page.getByRole('group', { name: 'Bootstrap in' }).getByLabel('Standard mode').check()
  await page.getByRole('searchbox').fill('write')
  await radio(page, 'write', 'Subagent').check()
  await more(page)
  await textbox(page, 'Bootstrap message').fill('Warm up first.')
  await save(page)
  const request = await begin('one', { replies: [{ text: 'Ready.' }] })
  assert.equal(count(request, 'Warm up first.'), 1)
  assert.deepEqual(
    ['read', 'write'].map((name) => toolNames(request).includes(name)),
    [true, false],
  )
})

test('a prompt can be added, moved and saved with the keyboard alone, which keeps its place', async () => {
  async function tabTo(name, key = 'Tab') {
    for (let presses = 0; (await focused(page)) !== name; presses++) {
      assert.ok(presses < 60, `${key} never reaches ${name}`)
      await page.keyboard.press(key)
    }
  }
  writeFileSync(file, 'prompts: [{ title: A, text: a }, { title: B, text: b }]')
  await openSettings(page, 'Pins')
  await page.keyboard.press('ArrowLeft')
  await button(page, 'Delete: B').waitFor()
  await tabTo('Add prompt')
  await page.keyboard.press('Enter')
  await page.keyboard.type('C')
  await tabTo('Move up: C', 'Shift+Tab')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await tabTo('Save')
  await page.keyboard.press('Enter')
  await page.getByText('Saved.', { exact: true }).waitFor()
  assert.equal(await focused(page), 'Save')
  assert.deepEqual(await texts(), ['C', 'a', 'b'])
})

test('in a narrow window, no control covers a badge, and a verdict shows its rule', async (t) => {
  const lint = { title: 'Lint', text: 'a', trigger: 'beforeStop', paths: ['src/**'] }
  const push = { title: 'Never force a push', text: 'b', commands: ['git push'], action: 'block' }
  writeFileSync(file, JSON.stringify({ prompts: [lint, push] }))
  await openSettings(page, 'Prompts')
  t.after(() => page.setViewportSize({ width: 1280, height: 800 }))
  await page.setViewportSize({ width: 600, height: 800 })
  await textbox(page, 'A command that the model runs').fill('git push --force origin main')
  const verdict = page.getByText(/^bash git push.*by Never force a push$/)
  const title = page.locator('.dp-title').filter({ hasText: 'Before finishing' })
  for (const box of [verdict, title]) assert.ok(await box.evaluate((it) => it.scrollWidth <= it.clientWidth))
  await textbox(page, 'A command that the model runs').fill('')
})

test('in a narrow window and on a phone, names stay whole, nothing scrolls sideways, and the focus stays in view', async (t) => {
  await openSettings(page, 'System prompt')
  t.after(() => page.setViewportSize({ width: 1280, height: 800 }))
  await page.setViewportSize({ width: 600, height: 600 })
  const name = page.getByText(LONG_NAME, { exact: true })
  assert.ok(await name.evaluate((span) => span.scrollWidth <= span.clientWidth && span.clientWidth > 100))

  const isInView = () => {
    const { left, top, width, height } = document.activeElement.getBoundingClientRect()
    return document.activeElement.contains(document.elementFromPoint(left + width / 2, top + height / 2))
  }
  for (let presses = 0; presses < 24; presses++) {
    await page.keyboard.press('Tab')
    assert.ok(await page.evaluate(isInView), `${await focused(page)} is hidden`)
  }
  await page.setViewportSize({ width: 390, height: 800 })
  assert.equal(await ui.lineCount(page.getByText('deployment:persona', { exact: true })), 1)
  for (const each of await page.getByRole('dialog').getByRole('tab').all()) {
    await each.click()
    await more(page)
    await ui.settled(page)
    const excess = await page.locator('.dp-scroller').evaluate((box) => box.scrollWidth - box.clientWidth)
    assert.equal(excess, 0, await each.innerText())
  }
})
