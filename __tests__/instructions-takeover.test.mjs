import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertCached, assertClean, comparable, converse, count, mainRequests } from './lab/index.mjs'

const files = {
  'home/.dsh/AGENTS.md': '<GLOBAL>',
  'repo/AGENTS.md': '<ROOT>\r\nSecond line.\r\n',
  'repo/CLAUDE.local.md': '<LOCAL>\n\nTo be removed.',
  'repo/.cursorrules': '<RULE>',
  'repo/pkg/AGENTS.md': '<NESTED>',
  'repo/pkg/a.txt': 'a',
}
const read = { tool: 'read', args: { file_path: 'pkg/a.txt' } }
const SETTINGS = '../home/.dsh/prompter/settings.yaml'
const list = (presets) => ({ write: SETTINGS, text: `instructions: { presets: [${presets}] }` })
const counts = (request, ...texts) => texts.map((text) => count(request, text))

test('another preset gets exactly what it would get with no preset listed, and is told what it misses', async () => {
  const steps = [
    { say: 'one' },
    { open: { preset: 'standard' } },
    { say: 'two', replies: [read] },
    { command: '/prompter' },
  ]
  const play = (presets) => converse({ files, preset: 'cordis', config: { instructions: { presets } }, steps })
  const [ours, none] = [await play(['cordis']), await play([])]
  assertClean(ours)
  assert.deepEqual(counts(ours.requests[0], '<ROOT>', '<RULE>', 'Instructions from'), [1, 1, 0])
  assert.deepEqual(counts(ours.requests[2], '<ROOT>', '<NESTED>', '<RULE>', '<dsh:file'), [1, 1, 0, 0])
  assert.deepEqual(comparable(ours).slice(1), comparable(none).slice(1))
  assert.match(ours.commands[0].text, /\.cursorrules.*instructions\.presets does not list `standard`/)
  assert.match(ours.commands[0].text, /AGENTS\.md.*built-in loader/)
})

test('switching on midway repeats nothing, and switching off restores the built-in loader', async () => {
  const run = await converse({
    files,
    steps: [
      { say: 'built-in', replies: [read] },
      list('standard'),
      { write: 'CLAUDE.local.md', text: '<LOCAL>' },
      { say: 'ours' },
      { say: 'overflow', replies: [{ overflow: true }] },
      list(''),
      { say: 'built-in again' },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  const [, , ours, , retry, again] = mainRequests(run)
  const texts = ['<GLOBAL>', '<ROOT>', '<NESTED>', '<RULE>', '<LOCAL>']
  assert.deepEqual(counts(ours, ...texts, 'messages gave for: CLAUDE.local.md\n'), [1, 1, 1, 1, 2, 1])
  assert.deepEqual(counts(retry, ...texts, 'Instructions from', 'Disregard'), [1, 1, 1, 1, 1, 0, 0])
  assert.deepEqual(counts(again, 'Instructions from: AGENTS.md', '.cursorrules no longer applies'), [1, 1])
})

test('on headless, * takes over and the log holds each text once however often it is touched', async () => {
  const config = { instructions: { presets: ['*'] } }
  const steps = [{ say: 'go', replies: [read, read, read] }]
  const run = await converse({ files, config, profile: 'headless', steps })
  assertClean(run)
  assert.deepEqual(counts(run.requests.at(-1), '<GLOBAL>', '<ROOT>', '<RULE>', '<NESTED>'), [1, 1, 1, 1])
  assert.deepEqual(JSON.stringify(run.events).match(/<ROOT>|<NESTED>/g), ['<ROOT>', '<NESTED>'])
})
