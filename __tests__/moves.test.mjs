// A conversation keeps the project that it began in, wherever its agent goes. Only dsh 0.2.1 can move.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertCached, assertClean, childRequests, converse, count, mainRequests, startHost } from './lab/index.mjs'
import { shim } from './shims/index.mjs'

const cd = (path) => ({ tool: 'working_directory', args: { cd: path } })
const write = (file_path) => ({ tool: 'write', args: { file_path, content: 'text' } })
const lastResult = ({ messages }) => messages.findLast(({ role }) => role === 'tool').content

test('going back and forth between two folders sends each file once, as the bare host does at best', async () => {
  const texts = ['At the root.', 'In the API.', 'On the web.']
  const options = {
    files: { 'repo/AGENTS.md': texts[0], 'repo/api/AGENTS.md': texts[1], 'repo/web/AGENTS.md': texts[2] },
    steps: [{ say: 'Look around', replies: [cd('api'), cd('../web'), cd('../api'), cd('../web'), cd('..')] }],
  }
  const [ours, bare] = await Promise.all([converse(options), converse({ ...options, plugin: false })])
  assertClean(ours)
  assertCached(ours.requests)
  const copies = (request) => texts.map((text) => count(request, text))
  assert.deepEqual(ours.requests.slice(0, 3).map(copies), [[1, 0, 0], [1, 1, 0], [1, 1, 1]])
  assert.deepEqual(copies(ours.requests.at(-1)), [1, 1, 1])
  assert.ok(copies(bare.requests.at(-1)).every((number) => number >= 1))
  assert.equal(count(ours.requests.at(-1), 'no longer appl'), count(ours.requests[0], 'no longer appl'))
})

test("in another project, the first project's files do not push out the user's own", async () => {
  const rules = (name, lines) => `${`A rule of ${name}, as long as most are.\n`.repeat(lines)}The end of ${name}.`
  const options = {
    files: {
      'home/.dsh/AGENTS.md': rules('the user', 800),
      'repo/AGENTS.md': rules('the project', 650),
      'repo/CLAUDE.md': rules('the team', 650),
      'other/.git/HEAD': '',
    },
    steps: [{ say: 'Move', replies: [cd('../other')] }, { command: '/compact' }, { say: 'Go on' }, { say: 'And on' }],
  }
  const [ours, bare] = await Promise.all([converse(options), converse({ ...options, plugin: false })])
  const hasAll = (request) => count(request, 'The end of the user.')
  assert.equal(hasAll(mainRequests(bare).at(-1)), 1)
  assert.deepEqual(mainRequests(ours).map(hasAll), [0, 1, 1, 1])
})

test('blocks hold after a move, in a subagent that starts elsewhere, and on resuming with no eventAt', async (t) => {
  const host = await startHost({
    patch: shim(['noEventAt']),
    config: { prompts: [{ id: 'generated', text: 'It is generated.', paths: ['web/gen/**'], action: 'block' }] },
    files: {
      'repo/.dsh/rules/push.md': '---\ncommands: [git push]\naction: block\n---\nNever push.',
      'repo/web/gen/.keep': '',
      'elsewhere/.keep': '',
    },
  })
  t.after(() => host.close())
  const push = { tool: 'bash', args: { command: 'git push', description: 'Push' } }
  const delegate = { tool: 'subagent', args: { description: 'Help', prompt: 'Generate', cwd: join(host.cwd, 'web') } }
  await host.play(
    { say: 'Delegate', replies: [delegate], children: { Generate: [write('gen/child.js')] } },
    { say: 'Move in', replies: [cd('web'), write('gen/main.js')] },
  )
  assert.match(lastResult(childRequests(host).at(-1)), /Blocked by "prompt:generated"/)
  assert.match(lastResult(mainRequests(host).at(-1)), /Blocked by "prompt:generated"/)

  await host.play({ say: 'Move out', replies: [cd('../../elsewhere')] }, { restart: true })
  await host.play({ say: 'Go on', replies: [push, write('../repo/web/gen/late.js')] })
  const [pushed, written] = mainRequests(host).slice(-2).map(lastResult)
  assert.match(pushed, /Blocked by .*Never push/s)
  assert.match(written, /Blocked by "prompt:generated"/)
  assert.equal(count(mainRequests(host).at(-1), 'Check the [exit code: N] marker'), 1)
  for (const name of ['child', 'main', 'late']) assert.ok(!existsSync(join(host.cwd, `web/gen/${name}.js`)))
})
