import assert from 'node:assert/strict'
import { test } from 'node:test'
import { allText, assertClean, converse, count, mainRequests, systemText, toolNames } from './lab/index.mjs'

const REPLACED = [
  '@morlay/dsh-prompt-reminder',
  'dsh-plugin-pinboard',
  'dsh-prompt-injector',
  '@sidleo3/agent-instructions-plus',
  'dsh-warm-minimal',
]

const IDLE = 'export function apply() {}'

/** Takes the names that dsh-plugin-pinboard takes: before this plugin starts, or once it has. */
const PINBOARD = `
export const inject = ['commands', 'tools', 'systemPrompt']
export async function apply(ctx, { first }) {
  const ours = () => [...ctx.get('loader').entries()].find((entry) => entry.options.id === 'prompter')
  while (!first && !ours().fiber) await new Promise((resolve) => setTimeout(resolve, 20))
  if (!first) await ours().fiber.await()
  for (const name of ['pin', 'unpin', 'pins']) {
    const handler = () => ({ kind: 'success', text: 'From the old plugin.' })
    ctx.commands.register({ name, description: name, input: { hint: 'text' }, handler })
  }
  const output = { schema: { type: 'string' }, render: () => [] }
  const parameters = { type: 'object', properties: {} }
  ctx.tools.register({ name: 'pin_add', description: 'Pin.', parameters, output, execute: async () => '' })
  ctx.systemPrompt.section({ name: 'pinboard', order: 700, text: '- Answer in French.' })
  ctx.provide('standIn', {})
}`

/** A package in the profile that stands in for the real one. */
function standIn(name, source) {
  const folder = `home/.dsh/profiles/web/node_modules/${name}`
  const manifest = JSON.stringify({ name, type: 'module', main: 'index.js' })
  return { [`${folder}/package.json`]: manifest, [`${folder}/index.js`]: source }
}

const advice = (name) => `dsh plugin --profile <profile> remove ${name}`

test('each replaced plugin is named once on stderr and in /prompter, unless it is disabled', async () => {
  const rows = (disabled) => [{ insert: REPLACED.map((name, index) => ({ id: `old-${index}`, name, disabled })) }]
  const run = await converse({
    files: Object.assign({}, ...REPLACED.map((name) => standIn(name, IDLE))),
    patch: rows(false),
    steps: [{ say: 'hello' }, { command: '/prompter' }, { restart: { patch: rows(true) } }, { command: '/prompter' }],
  })
  assertClean(run)
  const [mounted, disabled] = run.commands.map(({ text }) => text)
  for (const name of REPLACED) {
    assert.equal(run.output.split(advice(name)).length - 1, 1, run.output)
    assert.ok(mounted.includes(advice(name)), mounted)
    assert.ok(!disabled.includes(name), disabled)
    assert.ok(!allText(run.requests[0]).includes(name), 'the model is not told')
  }
})

for (const first of [true, false]) {
  test(`the host boots when pinboard takes its names ${first ? 'before' : 'after'} this one starts`, async () => {
    const pin = { v: 1, id: '1', text: 'Answer in French.', at: '2025-01-01T00:00:00.000Z', source: 'user' }
    const run = await converse({
      files: { ...standIn('dsh-plugin-pinboard', PINBOARD), 'home/.dsh/pinboard/pins.jsonl': JSON.stringify(pin) },
      patch: [
        { insert: [{ id: 'pinboard', name: 'dsh-plugin-pinboard', config: { first } }] },
        ...(first ? [{ id: 'prompter', inject: ['standIn'] }] : []),
      ],
      steps: [{ say: 'hello' }, { command: '/pins' }],
    })
    assertClean(run)
    assert.ok(run.output.includes(advice('dsh-plugin-pinboard')), run.output)
    assert.equal(run.commands[0].text, 'From the old plugin.')
    const [request] = mainRequests(run)
    assert.equal(count(request, pin.text), 1)
    assert.equal(toolNames(request).filter((name) => name === 'pin_add').length, 1)
    assert.doesNotMatch(systemText(request), /Use the read tool/, 'demotion still runs')
  })
}
