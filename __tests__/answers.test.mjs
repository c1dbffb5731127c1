// What passes between a rule and a person: the answer before a check, a question about a call, and `/rule`.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { startingWith } from '../src/host/before-stop.mjs'
import { assertClean, childRequests, count, mainRequests, startHost, testOnBoth } from './lab/index.mjs'

const CHECK = 'Run the lint before you finish.'
const config = { prompts: [{ id: 'lint', text: CHECK, trigger: 'beforeStop', paths: ['*.ts'] }] }

const bash = (command) => ({ tool: 'bash', args: { command, description: 'Run it' } })
const write = (file_path, content = 'yes') => ({ tool: 'write', args: { file_path, content } })
const results = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
/** An agent that changes a file, reports, gets the check, and does not repeat its report. */
const work = (report) => [bash('echo a >> a.ts'), { text: report }, bash('true'), { text: 'Lint passes.' }]

testOnBoth('a parent, a workflow and headless get the answer that came before the check', async (t) => {
  const host = await startHost({ config })
  t.after(() => host.close())
  const delegate = { tool: 'subagent', args: { description: 'Look', prompt: 'Find the bug' } }
  const script = "return await agent('Count the files')"
  const orchestrate = { tool: 'workflow', args: { script, meta: { name: 'count', description: 'Count' } } }
  const repeating = [...work('It is new.').slice(0, 3), { text: 'It is new. Lint passes.' }]

  await host.play({ say: 'Delegate', replies: [delegate], children: { 'Find the bug': work('It is in line 7.') } })
  assert.equal(count(childRequests(host).at(-1), CHECK), 1)
  assert.equal(count(mainRequests(host).at(-1), 'It is in line 7.\n\nLint passes.'), 1)

  await host.play({ say: 'Orchestrate', replies: [orchestrate], children: { 'Count the files': work('There are 3.') } })
  assert.match(results(mainRequests(host).at(-1)).at(-1), /There are 3\.(\n|\\n){2}Lint passes\./)

  await host.play({ say: 'Once more', replies: [delegate], children: { 'Find the bug': repeating } })
  assert.equal(count(mainRequests(host).at(-1), 'It is new.'), 1)

  // The user in the chat has seen the answer.
  await host.play({ say: 'Do it yourself', replies: work('I have changed a.ts.') }, { say: 'Thanks' })
  assert.equal(count(mainRequests(host).at(-1), 'I have changed a.ts.'), 1)

  const { stdout } = await host.play({ task: 'Rename it', replies: work('It is now b.') })
  assert.equal(stdout.trim(), 'It is now b.\n\nLint passes.')
  assertClean(host.record)
})

test('the answer joins a last reply that has reasoning or no text, and no reply that goes on or fails', async () => {
  const block = (index, type, text) => [
    { type: 'block-start', index, blockType: type },
    { type: `${type}-delta`, index, text },
    { type: 'block-end', index, block: { type, text } },
  ]
  const reasoning = block(0, 'reasoning', 'Hmm.')
  const finish = (kind) => ({ type: 'finish', reason: { kind } })
  const joined = (...chunks) => Array.fromAsync(startingWith('Found.', chunks))

  const last = await joined(...reasoning, ...block(1, 'text', 'Passes.'), finish('stop'))
  assert.deepEqual(last.flatMap(({ block }) => block?.text ?? []), ['Hmm.', 'Found.\n\nPasses.'])
  assert.equal(last.map(({ type, text }) => (type === 'text-delta' ? text : '')).join(''), 'Found.\n\nPasses.')
  const silent = await joined(...reasoning, finish('stop'))
  assert.deepEqual(silent, [...reasoning, ...block(1, 'text', 'Found.'), finish('stop')])
  for (const rest of [[...block(2, 'tool-call'), finish('tool-calls')], [finish('error')]]) {
    const chunks = [...reasoning, ...block(1, 'text', 'Next.'), ...rest]
    assert.deepEqual(await joined(...chunks), chunks)
  }
})

testOnBoth('a check waits for a subagent in the background, and a lint that has passed spares it', async (t) => {
  const lint = { ...config.prompts[0], audience: 'main', unlessRan: ['sh lint.sh'] }
  const host = await startHost({ config: { prompts: [lint] }, files: { 'repo/lint.sh': 'exit $1' } })
  t.after(() => host.close())
  async function requestsOf(step) {
    const before = mainRequests(host).length
    await host.play(step)
    return mainRequests(host).slice(before)
  }
  const change = bash('echo a >> a.ts')

  assert.equal((await requestsOf({ say: 'Pass', replies: [change, bash('sh lint.sh 0')] })).length, 3)
  assert.equal((await requestsOf({ say: 'Fail', replies: [change, bash('sh lint.sh 1')] })).length, 4)

  const delegate = { tool: 'subagent', args: { description: 'Help', prompt: 'Take your time' } }
  const requests = await requestsOf({
    say: 'Delegate',
    replies: [change, delegate, { text: 'Waiting.' }, { text: 'All done.' }, { text: 'Checked.' }],
    children: { 'Take your time': [{ text: 'The child is done.', during: [{ idle: true }] }] },
  })
  assert.deepEqual(requests.map((request) => count(request, 'The child is done.')), [0, 0, 0, 1, 1])
  assert.equal(count(requests.at(-1), CHECK), count(requests.at(-2), CHECK) + 1)

  // The user starts a turn before the subagent's report does.
  const childMayEnd = Promise.withResolvers()
  const children = { 'Take your time': [{ text: 'Done again.', during: [{ call: () => childMayEnd.promise }] }] }
  const [, , waiting] = await requestsOf({ say: 'Delegate', replies: [change, delegate], children, detach: true })
  await host.play({ say: 'How is it going?', detach: true })
  assert.equal(count(mainRequests(host).at(-1), CHECK), count(waiting, CHECK))
  childMayEnd.resolve()
  await host.play({ settle: true })
  assert.equal(count(mainRequests(host).at(-1), CHECK), count(waiting, CHECK) + 1)
})

testOnBoth('a rule that asks shows the user its text, and only a yes runs the call and those after it', async (t) => {
  const rule = { id: 'release', text: 'Ask before a release.', paths: ['released'], action: 'ask' }
  const host = await startHost({ config: { prompts: [rule] }, permission: 'workspace-write', approve: false })
  t.after(() => host.close())
  const reply = { tools: [write('released'), write('announced')] }
  const made = () => ['released', 'announced'].map((name) => existsSync(join(host.cwd, name)))

  await host.play({ say: 'Release', replies: [reply] })
  assert.match(host.record.approvals[0].reason, /^Ask before a release\..*released/)
  const [declined, held] = results(mainRequests(host).at(-1))
  assert.match(declined, /^Error: Declined: .*"prompt:release".*Ask before a release\./s)
  assert.match(held, /^Error: Held, not run: an earlier call/)
  assert.deepEqual(made(), [false, false])

  await host.play({ approve: true }, { say: 'Now you may', replies: [reply] })
  assert.deepEqual([host.record.approvals.length, ...made()], [2, true, true])

  // Under full access the host asks nobody.
  await host.play({ remove: 'released' }, { fresh: { permission: 'danger-full-access' } })
  await host.play({ say: 'Release', replies: [write('released'), write('released')] })
  for (const result of results(mainRequests(host).at(-1))) assert.match(result, /needs the user's consent/)
  assert.equal(made()[0], false)
  await host.play({ restart: true }, { say: 'Yes, go ahead', replies: [write('released')] })
  assert.deepEqual([host.record.approvals.length, made()[0]], [2, true])
})

testOnBoth('/rule --new has the model write a rule and mend it, and a refused /rule brings nothing', async (t) => {
  const manual = (text) => `---\ntrigger: manual\n---\n${text}`
  const host = await startHost({ files: { 'repo/ops/.dsh/rules/deploy.md': manual('Deploy on Mondays.') } })
  t.after(() => host.close())

  const refused = await host.play({ command: '/rule deploy' })
  assert.equal(refused.kind, 'error')
  assert.match(refused.text, /ops\/\.dsh\/rules\/deploy\.md belongs to a folder where the model has not worked/)
  assert.match((await host.play({ command: '/rule later' })).text, /^No rule is called later/)
  await host.play({ write: '.dsh/rules/later.md', text: manual('Too late.') })

  const rule = (example) =>
    write('.dsh/rules/ship.md', `---\ncommands: [sh ship.sh]\naction: block\nshouldMatch: [${example}]\n---\nCI ships.`)
  const replies = [rule('sh pack.sh'), rule('sh ship.sh --now'), write('ops/notes.txt'), bash('sh ship.sh')]
  await host.play({ command: '/rule --new 不要发布', replies })
  const requests = mainRequests(host)
  assert.equal(count(requests[0], 'Write this as a rule file: 不要发布'), 1)
  assert.equal(count(requests[0], '\nshouldNotMatch: '), 1)
  assert.deepEqual(requests.map((request) => count(request, '`sh pack.sh` should match')), [0, 1, 1, 1, 1])
  assert.match(results(requests.at(-1)).at(-1), /Blocked by .*CI ships/s)
  assert.deepEqual(['Deploy on Mondays.', 'Too late.'].map((text) => count(requests.at(-1), text)), [0, 0])

  const during = [{ command: '/rule --new' }]
  await host.play({ command: '/rule deploy' }, { say: 'Now deploy', replies: [{ ...bash('true'), during }] })
  const [first, second, ...more] = mainRequests(host).slice(requests.length)
  assert.equal(count(first, 'Deploy on Mondays.'), 1)
  assert.deepEqual([count(second, "this project's AGENTS.md"), count(second, '\nshouldNotMatch: '), more], [1, 2, []])
  assertClean(host.record)
})
