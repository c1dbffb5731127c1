// Seeded random conversations on the real host, with every feature on. More seeds: node __tests__/random/run.mjs 1 300
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { textOf } from './lab/index.mjs'
import { generate } from './random/generate.mjs'
import { judge } from './random/oracle.mjs'
import { BOOTSTRAP, play } from './random/play.mjs'

for (const seed of [1, 2, 3, 4]) {
  test(`random conversation ${seed} keeps the four promises`, async () => {
    assert.deepEqual(judge(await play(generate(seed))), [])
  })
}

test('the oracle passes an honest wire and flags each kind of doctored one', async (t) => {
  const setting = { preset: 'standard', roles: true, bootstrap: false, row: { position: 'before', keep: [] } }
  const say = (text, ...moves) => ({ say: [text], moves })
  const set = (key, version = 1) => ({ set: key, text: `[[${key}#${version}]] Use tabs.` })
  const honest = await play({
    setting,
    actions: [
      ...['lab:a', 'pin1', 'root', 'nested', 'crew', 'each', 'after'].map((key) => set(key)),
      say('Question 1.'),
      set('lab:a', 2),
      { set: 'pin1', text: null },
      say('Question 2.', { read: 'pkg/b.py' }),
      say('Question 3.', { overflow: true }),
      { report: true },
    ],
  })
  assert.deepEqual(judge(honest), [])

  // The requests: 0 is the first turn, 1 and 2 the second, 3 overflows, 4 compacts and 5 is the retry.
  const rewrite = (index, from, to) => (run) => {
    for (const message of run.requests[index].messages) message.content = textOf(message).replace(from, () => to)
  }
  const append = (index, authority, id, text) => (run) => {
    const content = `<system-reminder>\nUpdate.\n\n<dsh:${authority} id="${id}"/>\n${text}\n</system-reminder>`
    run.requests[index].messages.push({ role: 'user', content })
  }
  const extraCall = (run) => {
    const last = structuredClone(run.requests[5])
    last.messages.push({ role: 'assistant', content: 'done' })
    append(run.requests.push(last) - 1, 'user', 'more', 'More.')(run)
  }
  const note = (at, fact) => (run) => {
    const next = run.journal.findIndex((entry) => entry.at >= at)
    run.journal.splice(next, 0, { at, ...fact })
  }
  const repeat = (key) => (run) => {
    const notice = run.requests[5].messages.find((message) => textOf(message).includes(`[[${key}#`))
    run.requests[2].messages.push(notice)
  }
  const doctored = [
    ['an item that is not restored', rewrite(5, '[[root#1]]', ''), /^lost: root/],
    ['a section of the host that is not restored', rewrite(5, 'id="tool:goal"', 'id="x"'), /^lost: system tool:goal/],
    ['a stale version', rewrite(1, '[[lab:a#2]]', '[[lab:a#1]]'), /^lost: lab:a/],
    ['altered words', rewrite(0, '[[pin1#1]] Use tabs.', '[[pin1#1]] Use'), /^lost: pin1/],
    ['a missing withdrawal', rewrite(1, /id="[^"]*" state="withdrawn"/, 'id="x" state="withdrawn"'), /^lost: pin1/],
    ['a nested file that does not follow a touch', rewrite(2, '[[nested#1]]', ''), /^lost: nested/],
    ['a nested file before any touch', append(0, 'file', 'x', set('nested').text), /^lost: nested should be null/],
    ["a subagent's prompt in the main agent", append(0, 'user', 'x', set('crew').text), /^lost: crew should be null/],
    ['a missing everyTurn prompt', rewrite(0, '[[each#1]]', ''), /^lost: the everyTurn/],
    ['a missing postCompaction prompt', rewrite(5, '[[after#1]]', ''), /^lost: the postCompaction/],
    ['plan mode with no policy', note(1, { action: { plan: true } }), /^lost: plan mode/],
    ['an everyTurn prompt on every step', repeat('each'), /^paid twice: the everyTurn/],
    ['a postCompaction prompt with no compaction', repeat('after'), /^paid twice: the postCompaction/],
    ['an item sent again', append(5, 'system', 'lab:a', set('lab:a', 2).text), /^paid twice: lab:a \(stands\)/],
    ['a second copy under another id', append(5, 'file', 'x', set('root').text), /^paid twice: root is in force 2/],
    ['an edited history', rewrite(2, 'Question 1.', 'Question one.'), /^paid twice: message \d+ changed/],
    ['an edited system prompt', rewrite(2, 'You are', 'Thou art'), /^paid twice: the system prompt/],
    ['a changed tool list', (run) => run.requests[2].tools.pop(), /^paid twice: the tools/],
    ['an extra model call', extraCall, /^in the way: a model call/],
    ['a displaced question', rewrite(5, 'Question 3.', ''), /^in the way: our message displaced/],
    ['a swallowed message', note(1, { typed: 'Hello?' }), /^in the way: .* never got/],
    ['a late bootstrap', rewrite(1, /^You are a coding[^]*/, BOOTSTRAP.systemPrompt), /^in the way: a bootstrap in/],
    ['a crowded bootstrap', rewrite(0, /^You are a coding[^]*/, BOOTSTRAP.systemPrompt), /^in the way: a crowded/],
    ['a closed envelope', append(5, 'user', 'x', '</system-reminder>'), /^in the way: an item opens or closes/],
    ['half an emoji', append(5, 'user', 'x', '\ud83d'), /^in the way: half an emoji/],
    ['a failed turn', (run) => run.turns.push({ kind: 'error', error: { code: 'UNKNOWN' } }), /^in the way: turns/],
    ['an item that /prompter hides', append(5, 'user', 'secret', 'Hidden.'), /^a mystery: .* secret/],
  ]
  for (const [name, doctor, fault] of doctored) {
    await t.test(name, () => {
      const run = structuredClone(honest)
      doctor(run)
      assert.match(judge(run).join('\n'), new RegExp(fault.source, 'm'))
    })
  }
})
