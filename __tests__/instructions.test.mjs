// Instruction files on a real disk, through the real host. What needs neither is tested in src/core/sources/files.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  added, allText, assertCached, assertClean, childRequests, converse, count, mainRequests, textOf, toolResults,
} from './lab/index.mjs'

const read = (file_path) => ({ tool: 'read', args: { file_path } })
const bash = (command) => ({ tool: 'bash', args: { command, description: 'Run a command' } })
const counts = (request, ...texts) => texts.map((text) => count(request, text))
const news = (previous, request) => added(previous, request).map(textOf).join('\n')

test('by default, every layer and format arrives once, when it is due, and after any compaction', async () => {
  const always = ['GLOBAL-RULE', 'GLOBAL', 'PARENT', 'COPILOT', 'IMPORTED', 'ROOT', 'LOCAL'].map((name) => `<${name}>`)
  const touched = ['<NESTED>', '<PYTHON>', '<SHELL>', '<WRITTEN>']
  const run = await converse({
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
      // Only the files that this names are matched again before the next compaction, so the others then wait.
      { say: 'more on pkg/a.py' },
      { say: 'overflow', replies: [{ overflow: true }] },
    ],
  })
  assertClean(run)
  assertCached(run.requests)
  const requests = mainRequests(run)
  for (const request of requests) assert.deepEqual(counts(request, ...always, '<LISTED>'), [1, 1, 1, 1, 1, 1, 1, 0])
  assert.deepEqual(requests.map((request) => counts(request, ...touched).join('')), [
    '0000', '1100', '1100', '1110', '1111', '1111', '1111', '1111', '1100',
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

test('a compaction in mid-turn restores a file as it is now, though no tool has touched it', async () => {
  const run = await converse({
    files: { 'repo/AGENTS.md': '<OLD>' },
    steps: [
      { say: 'one' },
      { say: 'two', replies: [{ overflow: true, during: [{ write: 'AGENTS.md', text: '<NEW>' }] }] },
    ],
  })
  assertClean(run)
  assert.ok(run.requests.at(-2).compaction)
  assert.deepEqual(counts(run.requests.at(-1), '<OLD>', '<NEW>'), [0, 1])
})

test('a repository cannot bring in secrets, nor a clone the files around it, and the user learns why', async () => {
  const run = await converse({
    files: {
      'outside.md': '<OUTSIDE>',
      'home/notes.md': '<MINE>',
      'home/.dsh/AGENTS.md': '@../notes.md',
      'home/.gitconfig': '[include]\npath = .gitconfig.local\n',
      'home/.gitconfig.local': '[core]\nexcludesFile = ~/.ignored\n',
      'home/.ignored': 'private/\n',
      'repo/.env': 'SECRET',
      'repo/private/key.md': 'SECRET',
      'repo/.git/token': 'SECRET',
      'repo/AGENTS.md': '<ROOT> @../outside.md @.env @private/key.md @.git/token @types/node',
      'repo/CLAUDE.md': { linkTo: '../outside.md' },
      'repo/Claude.local.md': '<MISNAMED>',
      'repo/notes/a.txt': 'SECRET',
      'repo/clone/.git/HEAD': '',
      'repo/clone/AGENTS.md': '<CLONE> @../notes/a.txt',
      'repo/clone/a.txt': 'a',
    },
    steps: [
      { say: 'hello', replies: [read('clone/a.txt')] },
      { command: '/prompter' },
      { write: '../home/.dsh/prompter/settings.yaml', text: "instructions: { allow: ['../outside.md'] }" },
      { say: 'again' },
      { fresh: { plugin: false } },
      { say: 'bare', replies: [read('clone/a.txt')] },
    ],
  })
  assertClean(run)
  const seen = run.requests.map((request) => counts(request, '<ROOT>', '<MINE>', '<CLONE>', 'SECRET', '<OUTSIDE>'))
  assert.deepEqual(seen.slice(0, 3).map((row) => row.join('')), ['11000', '11100', '11101'])
  assert.deepEqual(counts(run.requests.at(-1), '<CLONE>', 'SECRET'), [1, 0], 'the bare host gives the same of the clone')
  const { text } = run.commands[0]
  assert.match(text, /a\.txt: it is outside the repository/)
  assert.match(text, /CLAUDE\.md.*outside the project/)
  assert.match(text, /key\.md: git ignores it/)
  assert.match(text, /token: it is inside \.git/)
  assert.match(text, /\.env: an \.env/)
  assert.match(text, /Claude\.local\.md.*rename it to CLAUDE\.local\.md/)
  assert.doesNotMatch(text, /types\/node/)
})

test('links, sweeps, the branch and Claude Code’s permissions are read from the disk before a call runs', async () => {
  const permissions = { deny: ['Read(./.env)', 'Bash(touch denied*)'], ask: ['Edit(/asked.txt)'] }
  const run = await converse({
    files: {
      'repo/.git/HEAD': 'ref: refs/heads/main\n',
      'repo/.gitignore': 'dist/\n',
      'repo/.env': 'SECRET',
      'repo/.dsh/rules/main.md': '---\ncommands: mkdir\nbranches: main\naction: block\n---\nNot on main.',
      'repo/.claude/rules/ui.md': '---\npaths: packages/ui/**\n---\n<UI>',
      'repo/packages/ui/a.ts': 'a',
      'repo/app/ui': { linkTo: '../packages/ui' },
      'repo/db/migrations/AGENTS.md': '<DB>',
      'repo/db/migrations/002.sql': 'b',
      'repo/dist/AGENTS.md': '<OTHER>',
    },
    steps: [
      { say: 'hello' },
      { write: '.claude/settings.json', text: JSON.stringify({ permissions }) },
      { open: {} },
      {
        say: 'hello',
        replies: [
          read('app/ui/a.ts'),
          bash('rm -rf dist'),
          bash('rm -rf db'),
          read('.env'),
          bash('cat .en*'),
          bash('touch denied.txt'),
          { tool: 'write', args: { file_path: 'asked.txt', content: 'a' } },
          bash('mkdir new'),
          bash('echo ref: refs/heads/topic > .git/HEAD'),
          bash('mkdir new'),
        ],
      },
    ],
  })
  assertClean(run)
  const [without, first] = run.requests
  const last = run.requests.at(-1)
  assert.equal(allText(first).length, allText(without).length, 'the permissions cost a first request nothing')
  assert.deepEqual(counts(last, '<UI>', '<DB>', '<OTHER>', 'SECRET'), [1, 1, 0, 0])
  const outcomes = toolResults(last).map((result) => result.match(/^Error: (Held|Blocked|Not run)/)?.[1] ?? 'ran')
  assert.deepEqual(outcomes, ['ran', 'ran', 'Held', 'Blocked', 'Blocked', 'Blocked', 'Not run', 'Blocked', 'ran', 'ran'])
})

test('a child gets the files for its role, and another plugin can discover files or preview a draft', async () => {
  const discover = async (ctx, agent) => {
    const service = ctx.get('prompterInstructions')
    const { cwd } = agent.session.header
    return [
      await service.preview(cwd, { instructions: { instructionFileCandidates: ['TEAM.md'], rules: false } }),
      await service.discover(cwd, { touched: ['pkg/x.ts'] }),
    ].map(({ files }) => files.map(({ id, layer, state, text }) => [id, layer, state, text]))
  }
  const run = await converse({
    config: { roles: { presets: ['standard'], files: { 'CLAUDE.md': 'subagent' } } },
    files: {
      'repo/AGENTS.md': '<BOTH>',
      'repo/.cursorrules': '<BOTH>',
      'repo/CLAUDE.md': '<CHILD>',
      'repo/.dsh/rules/lead.md': '---\naudience: main\n---\n<MAIN>',
      'repo/TEAM.md': '<TEAM>',
      'repo/pkg/AGENTS.md': '<NESTED>',
    },
    steps: [
      { run: discover },
      { say: 'hello', replies: [{ tool: 'subagent', args: { description: 'Look', prompt: 'look' } }] },
    ],
  })
  assertClean(run)
  assert.deepEqual(counts(mainRequests(run)[0], '<BOTH>', '<MAIN>', '<CHILD>', '<TEAM>'), [1, 1, 0, 0])
  assert.deepEqual(counts(childRequests(run)[0], '<BOTH>', '<MAIN>', '<CHILD>'), [1, 0, 1])
  assert.deepEqual(run.values[0], [
    [['TEAM.md', 'cwd', 'always', '<TEAM>']],
    [
      ['.cursorrules', 'cwd', 'withheld', '<BOTH>'],
      ['.dsh/rules/lead.md', 'cwd', 'always', '<MAIN>'],
      ['AGENTS.md', 'cwd', 'always', '<BOTH>'],
      ['CLAUDE.md', 'cwd', 'always', '<CHILD>'],
      ['pkg/AGENTS.md', 'nested', 'conditional', '(Applies to files under pkg/)\n<NESTED>'],
    ],
  ])
})
