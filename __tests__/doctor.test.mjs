import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertClean, converse } from './lab/index.mjs'
import { HOSTS, shim } from './shims/index.mjs'

const REPLACED = 'home/.dsh/profiles/web/node_modules/dsh-warm-minimal'
const SETTINGS = `
secretKey: 1
pins: { limit: secret-limit }
roles: { tools: { secret_tool: secret-audience } }
`

test('the doctor names versions, features and kinds of problem, and nothing that the user wrote', async () => {
  const run = await converse({
    cwd: 'repo/secret-folder',
    config: {
      drop: ['secret:dropped'],
      prompts: [{ id: 'secret-id', title: 'Secret title', text: 'Secret text.', paths: ['secret/[', '*.md'] }],
      instructions: { presets: ['*'] },
    },
    patch: [{ insert: [{ id: 'secret-row', name: 'dsh-warm-minimal' }] }],
    sections: [{ name: 'secret:section', text: 'Secret section.' }],
    files: {
      'home/.dsh/prompter/settings.yaml': SETTINGS,
      [`${REPLACED}/package.json`]: '{ "name": "dsh-warm-minimal", "type": "module" }',
      [`${REPLACED}/index.js`]: 'export function apply() {}',
      'repo/secret-folder/AGENTS.md': Buffer.from([0x73, 0x00, 0xff, 0xfe, 0xc3]),
    },
    steps: [{ command: '/pin Secret pin.' }, { say: 'secret question' }, { command: '/prompter doctor' }],
  })
  assertClean(run)
  const { kind, text } = run.commands.at(-1)
  assert.equal(kind, 'success', text)
  assert.doesNotMatch(text, /secret/i)
  assert.ok(!text.includes(run.root) && !/\s[/~]\w*\//.test(text), text)
  assert.match(text, /^dsh-prompter \d+\.\d+\.\d+, dsh 0\.1\.0-rc\.8, Node \d+/)
  for (const line of [
    'Agent: main, preset standard',
    'State: running',
    '- session format: 0',
    '- agent/pre-step: seen',
    '- web transport: rpc',
    '- settings.yaml: a bad value at or under pins.limit',
    '- settings.yaml: a bad value at or under roles.tools',
    '- settings.yaml: an unknown key, or not readable',
    '- a conflict with dsh-warm-minimal',
    '- a file, pin or prompt (2)',
  ]) {
    assert.ok(text.split('\n').includes(line), `${line}\n\n${text}`)
  }
  assert.equal(run.requests.length, 1)
})

test('the doctor says what is off on the headless profile', async () => {
  const run = await converse({ profile: 'headless', steps: [{ command: '/prompter doctor' }] })
  const [{ text }] = run.commands
  assert.match(text, /^- service agentPresets: absent, so only `\*` matches/m)
  assert.match(text, /^- service connection: absent, so no settings page/m)
  assert.match(text, /^Problems: none$/m)
})

test('the doctor finds the features of a newer host', async () => {
  const run = await converse({
    patch: shim(HOSTS['0.2.2']),
    preset: 'minimal',
    steps: [{ command: '/prompter doctor' }],
  })
  const [{ text }] = run.commands
  assert.match(text, /^State: running, with no demotion/m)
  assert.match(text, /format: 4\n- event log: eventAt\n- system prompt: a message\n/)
  assert.match(text, /directory: can move\n- tool presentation: executor plugins\n- web transport: fetch\n/)
})
