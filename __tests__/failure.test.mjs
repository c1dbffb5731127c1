import assert from 'node:assert/strict'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertClean, checkout, converse, count, mainRequests, systemText, userTexts } from './lab/index.mjs'

const BASH = 'Check the [exit code: N] marker'
const ourLines = (run) => run.output.split('\n').filter((line) => line.startsWith('dsh-prompter:'))

/** Runs in the host: makes a method of the core throw, as a panic does, for the next `times` calls. */
const sabotage = async (_ctx, _agent, { loader, method, times }) => {
  const { prototype } = (await import(loader)).loadNative().Conversation
  const real = prototype[method]
  prototype[method] = function (...args) {
    if (times-- > 0) throw new Error('out\nof order')
    return real.apply(this, args)
  }
}
const breakCore = (method, times) => ({
  run: sabotage,
  args: { loader: new URL('../src/host/native.mjs', import.meta.url).href, method, times },
})

for (const [method, when] of [
  ['record', 'reading the log'],
  ['place', 'assembling'],
  ['plan', 'planning, after the prompt was demoted'],
]) {
  test(`an error while ${when} leaves the full prompt and the message, and is told once`, async () => {
    const run = await converse({
      config: { prompts: [{ text: 'A standing rule.', trigger: 'always' }] },
      steps: [breakCore(method, 2), { say: 'one' }, { say: 'two' }, { say: 'three' }, { command: '/prompter' }],
    })
    assertClean(run)
    for (const [index, said] of ['one', 'two', 'three'].entries()) {
      assert.ok(systemText(run.requests[index]).includes(BASH))
      assert.equal(count(run.requests[index], BASH), 1)
      assert.ok(userTexts(run.requests[index]).includes(said))
    }
    assert.deepEqual(run.requests.map((request) => count(request, 'A standing rule.')), [0, 0, 1])
    assert.equal(ourLines(run).length, 1)
    assert.match(ourLines(run)[0], /full prompt: out of order$/)
    assert.match(run.commands[0].text, /! dsh-prompter: An internal error/)
  })
}

test('an error while restoring for the overflow retry still leaves the retry its guidance', async () => {
  const run = await converse({
    steps: [{ say: 'one' }, { say: 'the question', replies: [{ overflow: true, during: [breakCore('plan', 1)] }] }],
  })
  assertClean(run)
  const retry = mainRequests(run).at(-1)
  assert.deepEqual([count(retry, BASH), count(retry, 'the question'), ourLines(run).length], [1, 1, 1])
})

test('with no binary the host starts with its full prompt and one line says what is missing', async (t) => {
  const copy = mkdtempSync(join(tmpdir(), 'prompter-copy-'))
  t.after(() => rmSync(copy, { recursive: true }))
  for (const part of ['package.json', 'cordis.patch.yml', 'index.mjs', 'dist']) {
    cpSync(join(checkout, part), join(copy, part), { recursive: true })
  }
  const run = await converse({ profile: 'headless', plugin: copy, config: { drop: ['tool:bash'] }, steps: [{ say: 'one' }] })
  assertClean(run)
  assert.ok(systemText(run.requests[0]).includes(BASH))
  assert.equal(ourLines(run).length, 1)
  assert.match(ourLines(run)[0], /not running.*no binary for/)
})

test('a conversation still opens after the plugin is removed', async () => {
  const run = await converse({
    config: { prompts: [{ title: 'Style', text: 'Format first.' }] },
    steps: [{ say: 'one' }, { restart: { plugin: false, config: null } }, { say: 'two' }],
  })
  assertClean(run)
  assert.ok(systemText(run.requests[1]).includes(BASH))
  assert.ok(userTexts(run.requests[1]).includes('one'))
})
