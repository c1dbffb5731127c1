import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertCached, assertClean, checkout, comparable, converse, count, systemText, userTexts } from './lab/index.mjs'

const BASH = 'Check the [exit code: N] marker'
const RALPH = 'Use the ralph tool ONLY'
const steps = [{ say: 'one' }]

test("the profile's row sets keep, drop and position", async () => {
  const run = await converse({ config: { keep: ['tool:ba*'], drop: ['tool:ralph'], position: 'after' }, steps })
  assertClean(run)
  const [request] = run.requests
  assert.ok(systemText(request).startsWith(BASH))
  assert.equal(count(request, RALPH), 0)
  assert.equal(userTexts(request)[0], 'one')
  assert.match(userTexts(request)[1], /You are a coding agent/)
})

test('a row inserted under another id runs alone, with its own config', async () => {
  const keep = ['deployment:persona-prefix', 'deployment:persona-suffix']
  for (const name of ['dsh-prompter', `${checkout}/index.mjs`]) {
    const run = await converse({
      config: { drop: ['tool:bash'] },
      patch: [{ insert: [{ id: 'prompt-reminder', name, config: { keep, drop: ['tool:ralph'] } }] }],
      steps: [...steps, { command: '/prompter' }],
    })
    assertClean(run)
    assert.doesNotMatch(run.output, /dsh-prompter:/)
    assert.match(systemText(run.requests[0]), /^You are a coding agent [^\n]+$/)
    assert.deepEqual([count(run.requests[0], BASH), count(run.requests[0], RALPH)], [1, 0])
    assert.match(run.commands[0].text, /tool:ralph · \d+ chars · withheld · It is listed in `drop`/)
  }
})

test('switched off, the requests are the same as without the plugin', async () => {
  const [bare, run] = await Promise.all([
    converse({ plugin: false, steps }),
    converse({ config: { enabled: false, prompts: [{ text: 'Never sent.' }] }, steps }),
  ])
  assertClean(run)
  assert.deepEqual(comparable(run), comparable(bare))
})

test('a change of keep leaves a running conversation its cache and applies to a new one', async () => {
  const config = { keep: ['deployment:persona*', 'tool:bash'] }
  const run = await converse({ steps: [...steps, { restart: { config } }, { say: 'two' }, { open: {} }, { say: 'three' }] })
  assertClean(run)
  assertCached(run.requests)
  assert.deepEqual(run.requests.map((request) => systemText(request).includes(BASH)), [false, false, true])
})

test('a wrong or unknown key stops the boot and names the plugin, the key and the valid values', async () => {
  const run = await converse({ config: { position: 'top', kepe: [] }, steps })
  assert.notEqual(run.code, 0)
  assert.deepEqual(run.requests, [])
  assert.match(run.output, /prompter: position: Expected one of before, after, but found "top"/)
  assert.match(run.output, /prompter: kepe: Unknown key. The valid keys are enabled, demote, keep, drop, position/)
})

test('/prompter reports before the first message and after a restart, with no model request', async () => {
  const run = await converse({
    steps: [{ command: '/prompter' }, ...steps, { restart: true }, { command: '/prompter' }, { command: '/prompter x' }],
  })
  assertClean(run)
  assert.equal(run.requests.length, 1)
  const [before, after, wrong] = run.commands
  assert.match(before.text, /^1 of \d+ items in context.*\n/)
  assert.match(before.text, /○ tool:bash · \d+ chars · in the next request/)
  assert.match(after.text, /● tool:bash · \d+ chars · in context · Demoted from the system prompt/)
  assert.equal(wrong.kind, 'error')
})
