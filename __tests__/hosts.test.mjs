// The same behaviour on the real host and, through the shims, on what newer hosts change.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { assertCached, assertClean, converse, count, mainRequests, systemText, userTexts } from './lab/index.mjs'
import { assertDemoted, assertLoadable, assertOnce, oursIn } from './shims/checks.mjs'
import { HOSTS, shim } from './shims/index.mjs'

const STYLE = { name: 'team:style', text: 'Indent with tabs.' }
const LITERAL = { name: 'mcp:templates', text: 'Write {{ user.name }} as it is.' }
const read = { tool: 'read', args: { file_path: 'a.txt' } }

/** Makes the core throw the next time that it plans a step's messages. */
const breakNextPlan = {
  args: new URL('../src/host/native.mjs', import.meta.url).href,
  run: async (_ctx, _agent, url) => {
    const { prototype } = (await import(url)).loadNative().Conversation
    const { plan } = prototype
    prototype.plan = () => {
      prototype.plan = plan
      throw new Error('broken on purpose')
    }
  },
}

for (const [version, changes] of Object.entries({ '0.1.0-rc.8': [], ...HOSTS })) {
  const patch = shim(changes)

  describe(changes.length > 0 ? `as on dsh ${version}` : `on dsh ${version}`, () => {
    test('guidance is in every request once, through changes, compactions and a restart', async () => {
      const literal = changes.includes('literalSections') ? [LITERAL] : []
      const prompts = [
        { id: 'turn', text: 'Answer briefly.' },
        { id: 'compacted', text: 'Reread the plan.', trigger: 'postCompaction' },
      ]
      const run = await converse({
        patch,
        config: { prompts },
        sections: [STYLE, ...literal],
        files: { 'repo/a.txt': 'a' },
        steps: [
          { say: 'hello', replies: [{ tool: 'lab_section', args: { name: 'team:late', text: 'Added midway.' } }] },
          { section: { name: 'team:late', text: null } },
          { say: 'second', replies: [read] },
          { restart: true },
          { say: 'after the restart' },
          { command: '/compact' },
          { say: 'after the compaction' },
          { say: 'the long question', replies: [{ overflow: true }] },
        ],
      })
      assertClean(run)
      assertCached(run.requests)
      assert.doesNotMatch(run.output, /dsh-prompter:/)
      const requests = mainRequests(run)
      assert.equal(requests.length, 8)
      for (const { text } of [STYLE, ...literal]) assertDemoted(requests, text)
      assert.match(systemText(requests[0]), /^You are a coding agent.{0,200}$/s)

      assertDemoted([requests[1]], 'Added midway.')
      assertOnce(mainRequests(run, 2), 'team:late no longer applies.')
      assertOnce([...mainRequests(run, 6), requests.at(-1)], 'Reread the plan.')
      assertOnce([requests.at(-1)], 'Answer briefly.')

      assert.deepEqual(new Set(oursIn(run).map(({ source }) => source.form)), new Set(['instructions', 'notice']))
      assertLoadable(run, changes)
    })

    test('a conversation begun without the plugin keeps its system prompt, and a failure loses nothing', async () => {
      const run = await converse({
        patch,
        plugin: false,
        sections: [STYLE],
        steps: [
          { say: 'before' },
          { restart: { plugin: true } },
          { say: 'after' },
          { open: {} },
          breakNextPlan,
          { say: 'the question' },
          { open: { preset: 'minimal' } },
          { say: 'under a complete prompt' },
        ],
      })
      assertClean(run)
      assertCached(run.requests)
      const [, resumed, failed, minimal] = mainRequests(run)
      assertOnce([resumed, failed], STYLE.text)
      assert.ok(userTexts(failed).includes('the question'))
      assert.match(run.output.match(/dsh-prompter: .*/g).join('\n'), /^.*broken on purpose$/)
      assert.deepEqual(userTexts(minimal), ['under a complete prompt'])
    })
  })
}

test('a compaction for a model switch is made good in the same request, with nothing said twice', async () => {
  const prompts = [
    { id: 'turn', text: 'Answer briefly.' },
    { id: 'deploy', text: 'Deploy on Mondays.', trigger: 'always', keywords: ['deploy'] },
  ]
  const run = await converse({
    patch: shim(HOSTS['0.2.2']),
    config: { prompts },
    sections: [STYLE],
    steps: [
      { say: 'hello' },
      { section: { name: 'team:late', text: 'Added late.' } },
      { command: '/switch-model' },
      { say: 'please deploy' },
      { say: 'and then' },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  assert.equal(run.requests.filter((request) => request.compaction).length, 1)
  const [, switched, next] = mainRequests(run)
  for (const text of [STYLE.text, 'Added late.', 'Deploy on Mondays.']) assertDemoted([switched, next], text)
  assertOnce([switched], 'Answer briefly.')
  assert.equal(count(next, 'no longer applies'), 0)
  assert.ok(userTexts(switched).includes('please deploy'))
})

test('a section that is dropped midway ends, on a host that would keep an omitted one in force', async () => {
  const run = await converse({
    patch: shim(HOSTS['0.2.3']),
    config: { demote: false },
    sections: [STYLE],
    steps: [
      { say: 'hello' },
      { write: '../home/.dsh/prompter/settings.yaml', text: `drop: ['${STYLE.name}']` },
      { say: 'again' },
    ],
  })
  assertClean(run)
  assert.deepEqual(
    mainRequests(run).map((request) => count(request, STYLE.text)),
    [1, 0],
  )
})

test('files are found and paths matched in the directory that a conversation has moved to', async () => {
  const run = await converse({
    patch: shim(HOSTS['0.2.2']),
    config: {
      prompts: [{ id: 'src', text: 'Sources need a header.', trigger: 'always', paths: ['src/**'] }],
      instructions: { presets: ['*'] },
    },
    sections: [STYLE],
    files: { 'worktree/src/a.ts': 'a', 'worktree/AGENTS.md': 'Rule of the worktree.' },
    steps: [
      { say: 'hello' },
      { command: '/cd ../worktree' },
      { say: 'read', replies: [{ tool: 'read', args: { file_path: '../worktree/src/a.ts' } }] },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  assertDemoted(mainRequests(run), STYLE.text)
  assertOnce([mainRequests(run).at(-1)], 'Sources need a header.')
  assertOnce(mainRequests(run, 2), 'Rule of the worktree.')
})

test('after an upgrade to format 4, earlier reminders and compactions are still recognised', async () => {
  const run = await converse({
    sections: [STYLE],
    steps: [
      { say: 'hello' },
      { command: '/compact' },
      { say: 'on the old host' },
      { restart: { patch: shim(HOSTS['0.1.7']) } },
      { say: 'on the new host' },
      { command: '/compact' },
      { say: 'compacted there' },
    ],
  })
  assertClean(run)
  assertDemoted(mainRequests(run), STYLE.text)
  assert.deepEqual(
    oursIn(run).map(({ source }) => source.kind),
    ['plugin', 'plugin', 'plugin:dsh-prompter'],
  )
})

const UNKNOWN = {
  futureFormat: 'a session format up to 4',
  noSurface: 'session.deriveMessages',
  noPreStep: 'the agent/pre-step event',
}

for (const [change, seam] of Object.entries(UNKNOWN)) {
  test(`a host that lacks ${seam} keeps its full prompt, and the user is told`, async () => {
    const run = await converse({
      patch: shim([change]),
      config: { bootstrap: { presets: change === 'noPreStep' ? [] : ['*'] }, prompts: [{ text: 'Answer briefly.' }] },
      sections: [STYLE],
      steps: [{ say: 'hello' }, { say: 'again' }, { command: '/prompter' }, { command: '/prompter doctor' }],
    })
    assertClean(run)
    assertCached(run.requests)
    assertOnce(mainRequests(run), STYLE.text)
    for (const request of mainRequests(run)) assert.ok(systemText(request).includes(STYLE.text))
    assert.deepEqual(oursIn(run), [])
    assert.equal(run.output.split(`lacks ${seam}`).length, 2, run.output)
    for (const { text } of run.commands) assert.ok(text.includes(seam), text)
  })
}
