import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  added, allText, assertCached, assertClean, childRequests, converse, count, mainRequests, textOf,
} from './lab/index.mjs'

const config = { instructions: { presets: ['standard'] } }
const read = (file_path) => ({ tool: 'read', args: { file_path } })
const bash = (command) => ({ tool: 'bash', args: { command, description: 'Run a command' } })
const counts = (request, ...texts) => texts.map((text) => count(request, text))
const news = (previous, request) => added(previous, request).map(textOf).join('\n')

test('every layer and format reaches the model once, when it is due, and returns after any compaction', async () => {
  const always = ['GLOBAL-RULE', 'GLOBAL', 'PARENT', 'COPILOT', 'IMPORTED', 'ROOT', 'LOCAL'].map((name) => `<${name}>`)
  const touched = ['<NESTED>', '<PYTHON>', '<SHELL>', '<WRITTEN>']
  const run = await converse({
    config,
    files: {
      'home/.dsh/AGENTS.md': '<GLOBAL>',
      'home/.dsh/rules/mine.md': '<GLOBAL-RULE>',
      'AGENTS.md': '<PARENT>',
      'repo/AGENTS.md': '<ROOT> {{ user.name }} See @docs/style.md.',
      'repo/CLAUDE.md': { linkTo: 'AGENTS.md' },
      'repo/AGENTS.local.md': Buffer.from('\ufeff<LOCAL>\r\n', 'utf16le'),
      'repo/docs/style.md': '<IMPORTED>',
      'repo/.github/copilot-instructions.md': '<COPILOT>',
      'repo/.cursor/rules/python.mdc': '---\nglobs: *.py\nalwaysApply: false\n---\n<PYTHON>',
      'repo/.cursor/rules/release.mdc': '---\ndescription: Releases: how to cut one\n---\n<LISTED>',
      'repo/.claude/rules/lib.md': '---\npaths:\n  - lib/**\n---\n<SHELL>',
      'repo/.github/instructions/src.instructions.md': '---\napplyTo: "src/**"\n---\n<WRITTEN>',
      'repo/.dsh/rules/deploy.md': '---\nkeywords: deploy\ntrigger: everyTurn\n---\n<KEYWORD>',
      'repo/pkg/AGENTS.md': '<NESTED>',
      'repo/pkg/a.py': 'a',
      'repo/pkg/b.py': 'b',
      'repo/lib/c.txt': 'c',
    },
    steps: [
      {
        say: 'deploy it',
        replies: [
          read('pkg/a.py'),
          read('pkg/b.py'),
          bash('cat lib/c.txt'),
          { tool: 'write', args: { file_path: 'src/n.ts', content: 'n' } },
        ],
      },
      { restart: true },
      { say: 'again' },
      { command: '/compact' },
      { say: 'more' },
      { say: 'overflow', replies: [{ overflow: true }] },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  const requests = mainRequests(run)
  for (const request of requests) assert.deepEqual(counts(request, ...always, '<LISTED>'), [1, 1, 1, 1, 1, 1, 1, 0])
  assert.deepEqual(requests.map((request) => counts(request, ...touched).join('')), [
    '0000', '1100', '1100', '1110', '1111', '1111', '1111', '1111', '1111',
  ])
  const first = allText(requests[0])
  assert.deepEqual(always.toSorted((a, b) => first.indexOf(a) - first.indexOf(b)), always)
  assert.match(first, /<ROOT> \{\{ user\.name \}\}/)
  assert.match(first, /Read \.cursor\/rules\/release\.mdc when it is relevant: Releases: how to cut one/)
  assert.deepEqual([requests[0], requests[5]].map((request) => count(request, '<KEYWORD>')), [1, 1])
  assert.equal(JSON.stringify(run.events).includes('agent-instructions'), false, 'the built-in loader logged something')
})

test('an edit, an addition and a deletion each arrive as that file alone', async () => {
  const run = await converse({
    config,
    files: { 'repo/AGENTS.md': '<ROOT> @a.md', 'repo/a.md': '<OLD>', 'repo/CLAUDE.local.md': '<LOCAL>' },
    steps: [
      { say: 'one' },
      { write: 'a.md', text: '<NEW>' },
      { say: 'two' },
      { remove: 'CLAUDE.local.md' },
      { say: 'three' },
      { say: 'four', replies: [{ tool: 'write', args: { file_path: '.dsh/rules/x.md', content: '<ADDED>' } }] },
      { write: 'AGENTS.md', text: 'broken \0' },
      { say: 'five' },
      { command: '/compact' },
      { say: 'six' },
      { command: '/prompter' },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  const requests = mainRequests(run)
  const headings = (index) => news(requests[index - 1], requests[index]).match(/<dsh:file [^>]*>/g)
  assert.deepEqual([1, 2, 3, 4, 5].map(headings), [
    ['<dsh:file id="a.md"/>'],
    ['<dsh:file id="CLAUDE.local.md" state="withdrawn"/>'],
    null,
    ['<dsh:file id=".dsh/rules/x.md"/>'],
    null,
  ])
  assert.deepEqual(counts(requests[6], '<ROOT>', '<NEW>', '<ADDED>', 'broken'), [1, 1, 1, 0])
  assert.match(run.commands.at(-1).text, /AGENTS\.md.*not valid text/)
})

test('a cloned repository cannot bring in secrets, and the user learns what was refused', async () => {
  const run = await converse({
    config,
    files: {
      'outside.md': 'SECRET',
      'home/notes.md': '<MINE>',
      'home/.dsh/AGENTS.md': '@../notes.md',
      'repo/.gitignore': 'private/\n',
      'repo/.env': 'SECRET',
      'repo/private/key.md': 'SECRET',
      'repo/.git/token': 'SECRET',
      'repo/AGENTS.md': '<ROOT> @../outside.md @.env @private/key.md @.git/token @types/node',
      'repo/CLAUDE.md': { linkTo: '../outside.md' },
    },
    steps: [{ say: 'hello' }, { command: '/prompter' }],
  })
  assertClean(run)
  assert.deepEqual(counts(run.requests[0], '<ROOT>', '<MINE>', 'SECRET'), [1, 1, 0])
  const { text } = run.commands[0]
  assert.match(text, /CLAUDE\.md.*outside the project/)
  assert.match(text, /key\.md: git ignores it/)
  assert.match(text, /token: it is inside \.git/)
  assert.match(text, /\.env: an \.env/)
  assert.doesNotMatch(text, /types\/node/)
})

test('over maxBytes the nested file survives, and both model and user learn of the cut', async () => {
  const run = await converse({
    config: { instructions: { presets: ['standard'], maxBytes: 32_768 } },
    files: {
      'repo/AGENTS.md': `<START>${'x'.repeat(40_000)}<END>`,
      'repo/pkg/AGENTS.md': '<NESTED>',
      'repo/pkg/a': 'a',
    },
    steps: [
      { say: 'hello', replies: [read('pkg/a')] },
      { command: '/compact' },
      { say: 'again' },
      { command: '/prompter' },
    ],
  })
  assertClean(run)
  for (const request of mainRequests(run).slice(1)) {
    assert.deepEqual(counts(request, '<START>', '<END>', '<NESTED>', 'of 40012 bytes are left out'), [1, 0, 1, 1])
  }
  assert.match(run.commands.at(-1).text, /AGENTS\.md.*of 40012 bytes/)
})

test('a child gets the files for its role in its first request', async () => {
  const run = await converse({
    config: { ...config, roles: { presets: ['standard'], files: { 'CLAUDE.md': 'subagent' } } },
    files: {
      'repo/AGENTS.md': '<BOTH>',
      'repo/CLAUDE.md': '<CHILD>',
      'repo/.dsh/rules/lead.md': '---\naudience: main\n---\n<MAIN>',
    },
    steps: [{ say: 'hello', replies: [{ tool: 'subagent', args: { description: 'Look', prompt: 'look' } }] }],
  })
  assertClean(run)
  assert.deepEqual(counts(mainRequests(run)[0], '<BOTH>', '<MAIN>', '<CHILD>'), [1, 1, 0])
  assert.deepEqual(counts(childRequests(run)[0], '<BOTH>', '<MAIN>', '<CHILD>'), [1, 0, 1])
})

test('another plugin can discover files, and a draft changes only its preview', async () => {
  const run = await converse({
    files: { 'repo/AGENTS.md': 'a', 'repo/TEAM.md': 'b', 'repo/pkg/AGENTS.md': 'c', 'repo/.cursorrules': 'a' },
    steps: [{
      run: async (ctx, agent) => {
        const [service, { cwd }] = [ctx.get('prompterInstructions'), agent.session.header]
        return [
          await service.preview(cwd, { instructions: { instructionFileCandidates: ['TEAM.md'], rules: false } }),
          await service.discover(cwd, { touched: ['pkg/x.ts'] }),
        ].map(({ files }) => files.map(({ id, layer, state, text }) => [id, layer, state, text]))
      },
    }],
  })
  assert.deepEqual(run.values[0], [
    [['TEAM.md', 'cwd', 'always', 'b']],
    [
      ['.cursorrules', 'cwd', 'withheld', 'a'],
      ['AGENTS.md', 'cwd', 'always', 'a'],
      ['pkg/AGENTS.md', 'nested', 'conditional', '(Applies to files under pkg/)\nc'],
    ],
  ])
})
