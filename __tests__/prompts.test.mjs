import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertCached, assertClean, childRequests, converse, count, mainRequests } from './lab/index.mjs'
import { spokenTexts, testOnBoth, userTexts } from './lab/index.mjs'

/** A prompt whose text is easy to count. */
const prompt = (id, fields) => ({ id, text: `[${id}]`, ...fields })
const standing = (id, fields) => prompt(id, { trigger: 'always', ...fields })

/** How many copies of a prompt each request of the main agent holds; with `step`, only that step's requests. */
const copies = (run, id, step) => mainRequests(run, step).map((request) => count(request, `[${id}]`))

const read = (path) => ({ tool: 'read', args: { file_path: path } })
const delegate = (task) => ({ tool: 'subagent', args: { description: 'Help', prompt: task } })

/** Long enough that a summary is shorter, without which the host does not compact. */
const LONG = 'Some earlier work. '.repeat(200)

async function play(options) {
  const run = await converse({ files: { 'repo/a.txt': LONG }, ...options })
  assertClean(run)
  assertCached(run.requests)
  return run
}

testOnBoth('an everyTurn prompt comes once a turn as a titled notice, except on an acknowledgement', async () => {
  const run = await play({
    config: { prompts: [prompt('each', { title: '风格' }), prompt('off', { enabled: false }), standing('stands')] },
    steps: [
      { say: 'hello', replies: [read('a.txt'), read('a.txt')] },
      { say: 'OK!' },
      { say: '好的，继续。' },
      { say: 'ok, now the tests' },
    ],
  })
  assert.deepEqual(copies(run, 'each'), [1, 1, 1, 1, 1, 2])
  assert.deepEqual(copies(run, 'stands'), [1, 1, 1, 1, 1, 1])
  assert.deepEqual(copies(run, 'off'), [0, 0, 0, 0, 0, 0])
  assert.equal(spokenTexts(mainRequests(run).at(-1)).at(-1), 'ok, now the tests')

  const notices = run.events.filter(({ type, data }) => type === 'user/message' && data.source.summary === '风格')
  assert.deepEqual(notices.map(({ data }) => data.source.form), ['notice', 'notice'])
})

test('every: 3 means requests 1, 4 and 7, across an acknowledgement, a restart, a compaction and a fork', async () => {
  const say = (turn) => ({ say: `turn ${turn}`, replies: [read('a.txt')] })
  const run = await play({
    config: { prompts: [prompt('third', { every: 3 })] },
    steps: [
      [say(1), say(2), { restart: true }],
      [say(3), { say: 'ok' }, say(4), { command: '/compact' }],
      [say(5), { fork: true }, say(6), say(7)],
    ].flat(),
  })
  assert.deepEqual(copies(run, 'third'), [1, 1, 1, 1, 1, 1, 1, 2, 2, 0, 0, 0, 0, 1, 1])
})

testOnBoth('a compaction in mid-turn brings back the prompts of that turn in the retry', async () => {
  const prompts = [
    prompt('after', { trigger: 'postCompaction' }),
    prompt('each'),
    prompt('said', { keywords: ['deploy'] }),
    prompt('second', { every: 2 }),
    standing('matched', { paths: ['*.txt'] }),
  ]
  const run = await play({
    config: { prompts },
    steps: [{ say: LONG }, { say: 'deploy it', replies: [read('a.txt'), { overflow: true }, read('a.txt')] }],
  })
  assert.deepEqual(copies(run, 'after', 1), [0, 0, 1, 1])
  assert.deepEqual(copies(run, 'each', 1), [2, 2, 1, 1])
  assert.deepEqual(copies(run, 'said', 1), [1, 1, 1, 1])
  assert.deepEqual(copies(run, 'second', 1), [1, 1, 0, 0])
  assert.deepEqual(copies(run, 'matched', 1), [0, 1, 1, 1])
})

test('under pressure, each compaction is followed at once by one postCompaction prompt', async () => {
  const run = await play({
    contextWindow: 20_000,
    files: { 'repo/a.txt': `${'word '.repeat(30)}\n`.repeat(50) },
    config: { prompts: [prompt('after', { trigger: 'postCompaction' }), prompt('each'), standing('stands')] },
    steps: [{ say: 'work', replies: Array.from({ length: 8 }, () => read('a.txt')) }],
  })
  const first = run.requests.findIndex((request) => request.compaction)
  assert.ok(first > 0, 'the host compacted')
  for (const request of mainRequests(run)) {
    const expected = [run.requests.indexOf(request) > first ? 1 : 0, 1, 1]
    assert.deepEqual(['[after]', '[each]', '[stands]'].map((text) => count(request, text)), expected)
  }
})

test('keywords match whole words that the user typed, and nothing injected', async () => {
  const run = await play({
    files: { 'repo/AGENTS.md': 'Mind the zebra.', 'repo/a.txt': 'zebra' },
    config: {
      prompts: [
        standing('first', { keywords: ['python'] }),
        prompt('art', { keywords: ['art'] }),
        prompt('data', { keywords: ['数据库'] }),
        { text: 'A zebra.' },
        standing('injected', { keywords: ['zebra'] }),
        standing('steered', { keywords: ['тест'] }),
      ],
    },
    steps: [
      { say: '用Python写，然后restart', replies: [read('a.txt'), { text: 'zebra' }] },
      { say: 'Modern ART: 把数据库迁移一下' },
      { say: 'nothing here', replies: [{ ...read('a.txt'), during: [{ steer: 'и ТЕСТ' }] }] },
      { say: 'art again' },
    ],
  })
  assert.deepEqual(copies(run, 'first'), [1, 1, 1, 1, 1, 1])
  assert.deepEqual(copies(run, 'art'), [0, 0, 1, 1, 1, 2])
  assert.deepEqual(copies(run, 'data'), [0, 0, 1, 1, 1, 1])
  assert.deepEqual(copies(run, 'steered'), [0, 0, 0, 0, 1, 1])
  assert.deepEqual(copies(run, 'injected'), [0, 0, 0, 0, 0, 0])
})

testOnBoth('a file read from inside run_code is touched, also as seen after a restart', async () => {
  const code = "return await tools.read({ file_path: 'a' + '.txt' })"
  const run = await play({
    preset: 'code',
    config: { prompts: [standing('text', { paths: ['*.txt'] })] },
    steps: [
      { say: 'start', replies: [{ tool: 'run_code', args: { code, description: 'Read a file' } }] },
      { command: '/compact' },
      { restart: true },
      { say: 'more' },
    ],
  })
  assert.deepEqual(copies(run, 'text'), [0, 1, 1])
})

test('prompts reach the minimal preset, whose editor and persistent shell touch paths', async () => {
  const run = await play({
    preset: 'minimal',
    config: {
      prompts: [prompt('each'), standing('shell', { paths: ['*.txt'] }), standing('editor', { paths: ['*.md'] })],
    },
    steps: [
      {
        say: 'start',
        replies: [
          { tool: 'bash', args: { command: 'wc a.txt' } },
          { tool: 'str_replace_editor', args: { command: 'view', path: 'b.md' } },
        ],
      },
    ],
  })
  assert.deepEqual(['each', 'shell', 'editor'].map((id) => copies(run, id)), [[1, 1, 1], [0, 1, 1], [0, 0, 1]])
})

test('a matched prompt outlasts a compaction, a restart and a fork, and a path rule waits after a second one', async () => {
  const run = await play({
    config: {
      prompts: [
        standing('said', { keywords: ['deploy'] }),
        standing('touched', { paths: ['*.txt'] }),
        prompt('after', { trigger: 'postCompaction' }),
      ],
    },
    steps: [
      { say: 'deploy', replies: [read('a.txt')] },
      { command: '/compact', summary: 'THE SUMMARY' },
      { restart: true },
      { say: LONG },
      { command: '/compact' },
      { fork: true },
      { say: 'in the fork', replies: [read('a.txt')] },
      { open: {} },
      { say: 'something else' },
    ],
  })
  assert.deepEqual(copies(run, 'said'), [1, 1, 1, 1, 1, 0])
  assert.deepEqual(copies(run, 'touched'), [0, 1, 1, 0, 1, 0])
  assert.deepEqual(copies(run, 'after'), [0, 0, 1, 1, 1, 0])
  assert.match(userTexts(mainRequests(run, 3)[0]).join(), /THE SUMMARY.*\[said\]/s)
  assert.equal(count(mainRequests(run, 6)[0], 'no longer applies'), 0)
})

testOnBoth('a subagent has the prompts for its audience in its first request', async () => {
  const audiences = ['main', 'subagent', 'both']
  const prompts = audiences.flatMap((audience) => [
    standing(`always-${audience}`, { audience }),
    prompt(`each-${audience}`, { audience }),
  ])
  const run = await play({
    config: { prompts: [...prompts, standing('task', { keywords: ['schema'] })] },
    steps: [{ say: 'start', replies: [delegate('Check the schema.')] }],
  })
  const held = (request) => prompts.map(({ text }) => count(request, text))
  assert.deepEqual(held(mainRequests(run).at(-1)), [1, 1, 0, 0, 1, 1])
  assert.deepEqual(held(childRequests(run)[0]), [0, 0, 1, 1, 1, 1])
  assert.equal(count(childRequests(run)[0], '[task]'), 1)
})

testOnBoth('what lies far back is said again, by appending, also after a restart and in a fork', async () => {
  const commit = { tool: 'bash', args: { command: 'git commit --dry-run', description: 'Commit' } }
  const run = await play({
    files: { 'repo/AGENTS.md': '[file]' },
    config: { refreshAfter: 5000, prompts: [standing('commit', { commands: ['git commit'] })] },
    steps: [
      { command: '/pin [pin]' },
      { say: 'commit', replies: [commit, commit] },
      { say: LONG.repeat(6), replies: [commit, commit] },
      { restart: true },
      { say: 'near', replies: [commit] },
      { say: LONG.repeat(6) },
      { fork: true },
      { say: 'far', replies: [commit, commit] },
    ],
  })
  assert.deepEqual(copies(run, 'pin'), [1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3])
  assert.deepEqual(copies(run, 'commit'), [0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3])
  assert.equal(count(mainRequests(run).at(-1), 'Held, not run'), 3)
  assert.equal(copies(run, 'file').at(-1), 1)
})

testOnBoth('turns that were rewound put nothing further back, also after a restart', async () => {
  const run = await converse({
    config: { refreshAfter: 5000 },
    steps: [
      { command: '/pin [pin]' },
      { say: 'first' },
      { say: LONG.repeat(6) },
      { rewind: 1 },
      { say: 'near' },
      { restart: true },
      { say: 'still near' },
      { say: LONG.repeat(6) },
      { say: 'far' },
    ],
  })
  assertClean(run)
  assert.deepEqual(copies(run, 'pin'), [1, 1, 1, 1, 1, 2])
})
