import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertCached, converse, count, mainRequests } from './lab/index.mjs'

const FILE = 'home/.dsh/prompter/settings.yaml'

const standing = (text) => `prompts:\n  - { id: style, trigger: always, text: ${text} }\n`
const write = (text) => ({ write: `../${FILE}`, text })

test('the settings file lies over the row, follows hand edits, and is reported while it is broken', async () => {
  const run = await converse({
    config: { prompts: [{ text: 'From the row.', trigger: 'always' }] },
    files: { [FILE]: `${standing('Use tabs.')}position: sideways\n` },
    sections: [{ name: 'extra', text: 'An extra section.' }],
    steps: [
      { say: 'one' },
      write(`${standing('Use spaces.')}drop: [extra]\n`),
      { say: 'two' },
      write('prompts: [unclosed'),
      { say: 'three' },
      { command: '/prompter' },
    ],
  })
  const [first, second, third] = mainRequests(run)
  assertCached(run.requests)
  assert.deepEqual([count(first, 'Use tabs.'), count(first, 'From the row.')], [1, 0])
  assert.match(run.output, /settings\.yaml: position is ignored\. Expected one of before, after/)

  const reminder = second.messages.at(-2).content
  assert.match(reminder, /Use spaces\./)
  assert.match(reminder, /extra/, 'the dropped section is withdrawn in the same request')

  const added = third.messages.slice(second.messages.length).map(({ content }) => content)
  assert.deepEqual(added, ['done', 'three'], 'the last good settings stay in force')
  assert.match(run.commands[0].text, /settings\.yaml: It is not valid YAML/)
})

test('a headless run reads the settings file', async () => {
  const run = await converse({ profile: 'headless', files: { [FILE]: standing('Use tabs.') }, steps: [{ task: 'hi' }] })
  assert.deepEqual(run.tasks, [{ step: 0, code: 0, stdout: 'done\n', stderr: '' }])
  assert.equal(count(run.requests[0], 'Use tabs.'), 1)
})
